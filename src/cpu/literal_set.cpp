// Many literals: hash the key at every position, a vector at a time, and gather from the filter of core/key_filter.hpp.
//
// A vector of 32-bit lanes loaded at offset j holds the keys of positions j, j + 4, j + 8, ..., so four loads cover a
// block with no shuffles. Positions that pass are noted and looked up later, which keeps the branches out of the
// filter. Worst case: every position has the key of every pattern.
#include <array>
#include <bit>
#include <cstring>

#include "base/isa.hpp"
#include "cpu/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/literal_set.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

constexpr Words kWords;
constexpr auto kLanes = static_cast<u32>(hn::MaxLanes(kWords));
constexpr u32 kBlock = 4 * kLanes;
constexpr u32 kBlocksPerBatch = 64;

HWY_INLINE hn::Vec<Words> load_words(const u8* bytes, u32 mask) {
  return hn::And(hn::LoadU(kWords, reinterpret_cast<const u32*>(bytes)), hn::Set(kWords, mask));
}

// One half of make_key, for each lane.
template <bool kFolds>
HWY_INLINE hn::Vec<Words> key_words(const u8* bytes, u32 mask, u32 far_mask) {
  const auto near = load_words(bytes, mask);
  return kFolds ? hn::Or(near, hn::ShiftLeft<kFoldShift>(load_words(bytes + kMaxKeyLength, far_mask))) : near;
}

// hash_key and filter_bits, for each lane.
template <bool kFolds>
HWY_INLINE u64 passing_lanes(const KeyFilterView& table, const u8* bytes) {
  const auto low = key_words<kFolds>(bytes, table.mask.low, table.far_mask.low);
  const auto high = key_words<kFolds>(bytes + 4, table.mask.high, table.far_mask.high);
  const auto mixed = hn::Mul(low, hn::Set(kWords, kKeyLowFactor));
  const auto sum = hn::Add(hn::Xor(mixed, hn::ShiftRight<kKeyMixShift>(mixed)), high);
  const auto hash = hn::Mul(sum, hn::Set(kWords, kKeyHighFactor));
  const auto index = hn::BitCast(SignedWords(), hn::ShiftRightSame(hash, static_cast<int>(table.filter_shift)));
  const auto word = hn::GatherIndex(kWords, table.filter, index);
  const auto one = hn::Set(kWords, 1);
  const auto first = hn::Shl(one, hn::And(hn::ShiftRight<kFirstBitShift>(hash), hn::Set(kWords, 31)));
  const auto second = hn::Shl(one, hn::And(hn::ShiftRight<kSecondBitShift>(hash), hn::Set(kWords, 31)));
  return bits_of(kWords, hn::Eq(hn::AndNot(word, hn::Or(first, second)), hn::Zero(kWords)));
}

template <bool kFolds>
void scan_keys(const KeyTable& key_table, cpu::Scan& scan) {
  struct Passed {
    u32 block;
    u64 lanes;  // Bit j * kLanes + i is position 4 * i + j.
  };
  const KeyFilterView table = key_table.view();
  const auto look_up = [&](Key key, u32 position) {
    visit_bucket(table, key, position, scan.range, [&](u32 variant, u32 end) { scan.report_if_equal(variant, end); });
  };
  auto [position, last] = key_table.key_positions(scan.range);
  const u32 last_whole = std::min(last, subtract_to_zero(scan.size, kMaxFoldedKeyLength));
  std::array<Passed, kBlocksPerBatch> passed{};
  while (position + kBlock <= last_whole) {
    u32 count = 0;
    for (u32 blocks = 0; blocks < kBlocksPerBatch && position + kBlock <= last_whole; ++blocks, position += kBlock) {
      u64 lanes = 0;
      HWY_UNROLL(4)
      for (u32 j = 0; j < 4; ++j) lanes |= passing_lanes<kFolds>(table, scan.text + position + j) << (j * kLanes);
      passed[count] = {position, lanes};
      count += lanes != 0 ? 1 : 0;
    }
    for (auto [block, lanes] : std::span(passed).first(count)) {
      for (; lanes != 0; lanes &= lanes - 1) {
        const auto bit = static_cast<u32>(std::countr_zero(lanes));
        const u32 candidate = block + (4 * (bit % kLanes)) + (bit / kLanes);
        std::array<Key, 2> bytes{};
        std::memcpy(bytes.data(), scan.text + candidate, sizeof bytes);
        look_up(make_key(table, bytes[0], bytes[1]), candidate);
      }
    }
  }
  for (; position < last; ++position) look_up(key_at(table, scan.text, scan.size, position), position);
}

void scan_literal_set(const KeyTable& table, cpu::Scan& scan) {
  table.key_length > kMaxKeyLength ? scan_keys<true>(table, scan) : scan_keys<false>(table, scan);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const KeyTable& table, Scan& scan) { WM_DISPATCH(scan_literal_set)(table, scan); }
}  // namespace warpmatch
#endif
