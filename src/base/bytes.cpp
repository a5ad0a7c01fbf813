#include "base/bytes.hpp"

#include <bit>
#include <cstring>

#include "base/characters.hpp"
#include "base/isa.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/bytes.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include <hwy/cache_control.h>

#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

constexpr Bytes kBytes;
constexpr std::size_t kLanes = hn::MaxLanes(kBytes);

HWY_INLINE std::uint64_t white_space_bits(hn::Vec<Bytes> bytes) {
  const auto control = hn::Lt(hn::Sub(bytes, hn::Set(kBytes, '\t')), hn::Set(kBytes, '\r' - '\t' + 1));
  return bits_of(kBytes, hn::Or(control, hn::Eq(bytes, hn::Set(kBytes, ' '))));
}

std::size_t count_byte(std::string_view text, char byte) {
  const auto wanted = hn::Set(kBytes, static_cast<std::uint8_t>(byte));
  std::size_t count = 0;
  std::size_t at = 0;
  for (; at + kLanes <= text.size(); at += kLanes)
    count += hn::CountTrue(kBytes, hn::Eq(hn::LoadU(kBytes, as_bytes(&text[at])), wanted));
  for (; at < text.size(); ++at) count += text[at] == byte ? 1 : 0;
  return count;
}

std::size_t find_non_ascii(std::string_view text) {
  std::size_t at = 0;
  while (at + kLanes <= text.size() &&
         hn::AllFalse(kBytes, hn::TestBit(hn::LoadU(kBytes, as_bytes(&text[at])), hn::Set(kBytes, 0x80)))) {
    at += kLanes;
  }
  while (at < text.size() && static_cast<std::uint8_t>(text[at]) < 0x80) ++at;
  return at;
}

void find_white_space(std::string_view text, std::vector<std::uint32_t>& positions) {
  std::uint32_t at = 0;
  for (; at + kLanes <= text.size(); at += kLanes) {
    for (std::uint64_t bits = white_space_bits(hn::LoadU(kBytes, as_bytes(&text[at]))); bits != 0; bits &= bits - 1) {
      positions.push_back(at + static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
  }
  for (; at < text.size(); ++at) {
    if (is_space(text[at])) positions.push_back(at);
  }
}

// Each vector is stored whole. Then what follows each white-space byte in it is stored again, one place earlier.
char* strip_white_space(std::string_view text, char* out) {
  std::size_t at = 0;
  for (; at + (2 * kLanes) <= text.size(); at += kLanes) {
    const auto bytes = hn::LoadU(kBytes, as_bytes(&text[at]));
    hn::StoreU(bytes, kBytes, reinterpret_cast<std::uint8_t*>(out));
    for (std::uint64_t bits = white_space_bits(bytes); bits != 0; bits &= bits - 1) {
      const std::size_t next = static_cast<std::size_t>(std::countr_zero(bits)) + 1;
      --out;
      hn::StoreU(hn::LoadU(kBytes, as_bytes(&text[at + next])), kBytes, reinterpret_cast<std::uint8_t*>(out + next));
    }
    out += kLanes;
  }
  for (; at < text.size(); ++at) {
    if (!is_space(text[at])) *out++ = text[at];
  }
  return out;
}

void copy_uncached(std::string_view text, char* out) {
  std::size_t at = 0;
  for (; at + kLanes <= text.size(); at += kLanes) {
    hn::Stream(hn::LoadU(kBytes, as_bytes(&text[at])), kBytes, reinterpret_cast<std::uint8_t*>(out + at));
  }
  hwy::FlushStream();
  text.copy(out + at, text.size() - at, at);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {

std::size_t count_byte(std::string_view text, char byte) { return WM_DISPATCH(count_byte)(text, byte); }

std::size_t last_line_start(std::string_view text, char line_end) {
  const void* found = text.empty() ? nullptr : memrchr(text.data(), line_end, text.size());
  return found == nullptr ? 0 : static_cast<std::size_t>(static_cast<const char*>(found) - text.data()) + 1;
}

std::size_t find_non_ascii(std::string_view text) { return WM_DISPATCH(find_non_ascii)(text); }

void find_white_space(std::string_view text, std::vector<std::uint32_t>& positions) {
  WM_DISPATCH(find_white_space)(text, positions);
}

char* strip_white_space(std::string_view text, char* out) { return WM_DISPATCH(strip_white_space)(text, out); }

void copy_uncached(std::string_view text, char* out) { WM_DISPATCH(copy_uncached)(text, out); }

}  // namespace warpmatch
#endif
