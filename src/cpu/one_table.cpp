// A short pair on its own, by Myers' bit vectors; without substitutions, by Hyyrö's (2004).
#include <algorithm>
#include <array>
#include <bit>

#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch::cpu {
namespace {

constexpr u32 kRowsPerWord = 64;

// The rows of one word that each symbol matches: an intersection over the bytes that it is stored in.
template <u32 kWidth>
class RowMasks {
 public:
  // Clearing only what will be read is cheaper for short strings than clearing all.
  RowMasks(const u8* columns, u32 count) {
    for (u32 at = 0; at < count * kWidth; ++at) masks_[at % kWidth][columns[at]] = 0;
  }
  void forget(const u8* rows, u32 count) {
    for (u32 at = 0; at < count * kWidth; ++at) masks_[at % kWidth][rows[at]] = 0;
  }
  void learn(const u8* rows, u32 count) {
    forget(rows, count);
    for (u32 at = 0; at < count * kWidth; ++at) masks_[at % kWidth][rows[at]] |= u64{1} << (at / kWidth);
  }
  [[nodiscard]] u64 matching(const u8* symbol) const {
    u64 rows = masks_[0][symbol[0]];
    for (u32 byte = 1; byte < kWidth; ++byte) rows &= masks_[byte][symbol[byte]];
    return rows;
  }

 private:
  std::array<std::array<u64, 256>, kWidth> masks_;
};

// `across` is the difference above the word, and becomes that below it.
template <bool kIndel>
void advance_word(Steps<u64>& down, u64 matching, Steps<u8>& across) {
  if constexpr (kIndel) {
    const u64 matched = down.plus & matching;
    const u64 sum = down.plus + matched + across.minus;
    across.minus = static_cast<u8>((matched | (down.plus & ~sum)) >> 63);
    down.plus = sum | (down.plus & ~matching);
  } else {
    const u64 free_from_left = matching | down.minus;
    const u64 free = matching | across.minus;
    const u64 free_from_above = (((free & down.plus) + down.plus) ^ down.plus) | free;
    const Steps<u64> below{down.minus | ~(free_from_above | down.plus), down.plus & free_from_above};
    const Steps<u64> above{(below.plus << 1) | across.plus, (below.minus << 1) | across.minus};
    down = {above.minus | ~(free_from_left | above.plus), above.plus & free_from_left};
    across = {static_cast<u8>(below.plus >> 63), static_cast<u8>(below.minus >> 63)};
  }
}

template <bool kIndel, u32 kWidth>
u32 fill_words(const u8* rows, u32 row_count, const u8* columns, u32 column_count) {
  RowMasks<kWidth> masks(columns, column_count);
  std::array<Steps<u8>, tuning::kMediumPair> edge;
  std::fill_n(edge.begin(), column_count, Steps<u8>{1, 0});
  int cost = static_cast<int>(column_count);
  for (u32 top = 0; top < row_count; top += kRowsPerWord, rows += std::size_t{kRowsPerWord} * kWidth) {
    const u32 count = std::min(kRowsPerWord, row_count - top);
    masks.learn(rows, count);
    Steps<u64> down{~u64{0}, 0};
    for (std::size_t column = 0; column < column_count; ++column)
      advance_word<kIndel>(down, masks.matching(columns + (column * kWidth)), edge[column]);
    if constexpr (kIndel) down.minus = ~down.plus;
    cost += std::popcount(down.plus << (kRowsPerWord - count)) - std::popcount(down.minus << (kRowsPerWord - count));
    if (top + count < row_count) masks.forget(rows, count);
  }
  return static_cast<u32>(cost);
}

}  // namespace

u32 fill_one_table(const u8* rows, u32 row_count, const u8* columns, u32 column_count, u32 shift, bool is_indel) {
  static constexpr std::array kFills{fill_words<false, 1>, fill_words<false, 2>, fill_words<false, 4>,
                                     fill_words<true, 1>,  fill_words<true, 2>,  fill_words<true, 4>};
  return kFills[shift + (is_indel ? 3 : 0)](rows, row_count, columns, column_count);
}

}  // namespace warpmatch::cpu
