// The single passes of a comparison: over bytes, symbols and signatures.
#include <algorithm>
#include <bit>
#include <utility>

#include "base/bytes.hpp"
#include "base/isa.hpp"
#include "cpu/comparer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/passes.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

// The rows of 16 entries that are not all 0.
struct UsedRows {
  void add(u8 byte) {
    if (!std::exchange(is_used[byte / 16], true)) rows[count++] = byte & 0xF0;
  }
  [[nodiscard]] std::span<const u8> view() const { return std::span(rows).first(count); }

  std::array<u8, 16> rows{};
  std::array<bool, 16> is_used{};
  std::size_t count = 0;
};

// Only a vector that holds a new byte is looked at closely.
std::array<bool, 256> find_bytes(std::string_view text) {
  constexpr Bytes kTag;
  std::array<bool, 256> is_seen{};
  UsedRows rows;
  for (std::size_t at = 0; at < text.size(); at += hn::Lanes(kTag)) {
    const std::string_view part = text.substr(at, hn::Lanes(kTag));
    const auto* const table = reinterpret_cast<const u8*>(is_seen.data());
    if (part.size() == hn::Lanes(kTag) &&
        hn::AllFalse(kTag, hn::Eq(load_mapped(table, rows.view(), as_bytes(part.data())), hn::Zero(kTag))))
      continue;
    for (const char byte : part) {
      if (!std::exchange(is_seen[static_cast<u8>(byte)], true)) rows.add(static_cast<u8>(byte));
    }
  }
  return is_seen;
}

void map_each_byte(std::string_view text, const std::array<u8, 256>& table, u8* out) {
  constexpr Bytes kTag;
  UsedRows rows;
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    if (table[byte] != 0) rows.add(static_cast<u8>(byte));
  }
  const u8* const bytes = as_bytes(text.data());
  std::size_t at = 0;
  for (; at + hn::Lanes(kTag) <= text.size(); at += hn::Lanes(kTag))
    hn::StoreU(load_mapped(table.data(), rows.view(), bytes + at), kTag, out + at);
  for (; at < text.size(); ++at) out[at] = table[bytes[at]];
}

template <class Symbol>
u32 count_unequal(const Codes& codes, const Pair& pair) {
  constexpr hn::CappedTag<Symbol, kCodePadding / sizeof(Symbol)> kTag;
  const auto* one = reinterpret_cast<const Symbol*>(codes.of(pair.first));
  const auto* other = reinterpret_cast<const Symbol*>(codes.of(pair.second));
  std::size_t count = 0;
  for (std::size_t at = 0; at < pair.first.size; at += hn::Lanes(kTag)) {
    const auto differs = hn::Ne(hn::LoadU(kTag, one + at), hn::LoadU(kTag, other + at));
    count += hn::CountTrue(kTag, hn::And(differs, hn::FirstN(kTag, std::min(hn::Lanes(kTag), pair.first.size - at))));
  }
  return static_cast<u32>(count);
}

u32 count_any_unequal(const Codes& codes, const Pair& pair) {
  if (codes.shift() == 0) return count_unequal<u8>(codes, pair);
  return codes.shift() == 1 ? count_unequal<std::uint16_t>(codes, pair) : count_unequal<u32>(codes, pair);
}

void sift(const cpu::Signature* entries, std::span<const cpu::Lookup> lookups, cpu::Signature own, u32 least_index,
          u32 gram, std::vector<u32>& indices) {
  const auto most_lacked = [](u64 one, u64 other) {
    return static_cast<u32>(std::max(std::popcount(one & ~other), std::popcount(other & ~one)));
  };
  for (const auto [range, limit] : lookups) {
    for (std::size_t at = range.to; at > range.from && entries[at - 1].index >= least_index; --at) {
      const cpu::Signature& other = entries[at - 1];
      // One test, since either alone would be hard to predict.
      const u64 worst =
          std::max<u64>(most_lacked(own.grams, other.grams), u64{gram} * most_lacked(own.letters, other.letters));
      if (worst <= u64{gram} * limit) indices.push_back(other.index);
    }
  }
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch::cpu {

std::array<bool, 256> bytes_in(std::string_view text) { return WM_DISPATCH(find_bytes)(text); }

void map_bytes(std::string_view text, const std::array<u8, 256>& table, u8* out) {
  WM_DISPATCH(map_each_byte)(text, table, out);
}

u32 count_differences(const Codes& codes, const Pair& pair) { return WM_DISPATCH(count_any_unequal)(codes, pair); }

void sift_signatures(const Signature* entries, std::span<const Lookup> lookups, Signature own, u32 least_index,
                     u32 gram, std::vector<u32>& indices) {
  WM_DISPATCH(sift)(entries, lookups, own, least_index, gram, indices);
}

}  // namespace warpmatch::cpu
#endif
