#include "gpu/packing.hpp"

#include <algorithm>
#include <bit>

#include "base/bytes.hpp"
#include "base/isa.hpp"
#include "plan/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/packing.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include <hwy/cache_control.h>

#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

constexpr Bytes kBytes;
constexpr std::size_t kRow = gpu::kPackedRowBytes;

HWY_INLINE hn::Vec<Bytes> load_classes(const gpu::Packing& packing, const u8* text) {
  return load_mapped(packing.class_of.data(), packing.high_nibbles, text);
}

template <int kBits>
HWY_INLINE void pack_group(const gpu::Packing& packing, const u8* text, u8* out) {
  constexpr std::size_t kRows = gpu::packed_rows(kBits);
  constexpr std::size_t kLanes = hn::MaxLanes(kBytes);
  hn::Vec<Bytes> last_row[kRow / kLanes];
  for (std::size_t i = 0; i < kRow / kLanes; ++i)
    last_row[i] = load_classes(packing, text + (kRows * kRow) + (i * kLanes));
  for (std::size_t at = 0; at < kRows * kRow; at += kLanes) {
    auto& last = last_row[at % kRow / kLanes];
    hn::Stream(hn::Or(load_classes(packing, text + at), hn::ShiftLeft<kBits>(last)), kBytes, out + at);
    last = hn::ShiftRight<8 - kBits>(last);
  }
}

template <int kBits>
void pack_groups(const gpu::Packing& packing, std::string_view text, u8* out) {
  constexpr std::size_t kGroup = (gpu::packed_rows(kBits) + 1) * kRow;
  for (; text.size() >= kGroup; text.remove_prefix(kGroup), out += kGroup - kRow) {
    for (std::size_t at = 0; at < kGroup; at += kRow) {
      __builtin_prefetch(&text[std::min(tuning::kPrefetchBytes + at, text.size() - 1)], 0, 2);
    }
    pack_group<kBits>(packing, as_bytes(text.data()), out);
  }
  if (!text.empty()) {
    std::array<char, kGroup> padded{};
    text.copy(padded.data(), kGroup);
    pack_group<kBits>(packing, as_bytes(padded.data()), out);
  }
  hwy::FlushStream();
}

void pack_text(const gpu::Packing& packing, std::string_view text, u8* out) {
  switch (packing.bits) {
    case 4: pack_groups<4>(packing, text, out); break;
    case 5: pack_groups<5>(packing, text, out); break;
    default: pack_groups<6>(packing, text, out);
  }
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {

std::optional<gpu::Packing> gpu::Packing::of(const Variants& variants) {
  Packing packing;
  std::array<u8, 256> class_of_code{};
  u32 last_class = 0;
  for (std::size_t byte = 0; byte < packing.class_of.size(); ++byte) {
    const bool is_matched = variants.can_match(static_cast<u8>(byte));
    u8& byte_class = class_of_code[variants.has_cased() ? byte : variants.codes()[byte]];
    if (is_matched && byte_class == 0) byte_class = static_cast<u8>(++last_class);
    if (last_class == kMaxPackedClasses) return std::nullopt;
    packing.class_of[byte] = byte_class;
    packing.examples[byte_class] = static_cast<u8>(byte);
    if (is_matched) packing.high_nibbles.push_back(static_cast<u8>(byte & 0xF0));
  }
  const auto repeats = std::ranges::unique(packing.high_nibbles);
  packing.high_nibbles.erase(repeats.begin(), repeats.end());
  packing.bits = std::max(4U, static_cast<u32>(std::bit_width(last_class)));
  return packing;
}

void gpu::Packing::pack(std::string_view text, char* out) const {
  WM_DISPATCH(pack_text)(*this, text, reinterpret_cast<u8*>(out));
}

}  // namespace warpmatch
#endif
