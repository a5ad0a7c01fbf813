// The table of edit distances, a cell to a bit (bit slicing; Biham 1997).
//
// Neighbouring costs differ by -1, 0 or +1, so a cell is five logic operations on its two incoming differences, with no
// carry and no shift. The bits of a word are cells that do not depend on each other: of different pairs, or of one
// anti-diagonal. A word is a u32 on a GPU, and a vector on a CPU.
//
// Cells outside a band are taken to cost one more than their neighbour inside it. So no cost comes out too low, and
// those on a path that stays in the band are exact (Ukkonen 1985).
#pragma once

#include "core/gates.hpp"

namespace warpmatch {

constexpr u32 kCellsPerWord = 32;

// Where a cost is one more, and one less, than the cost above it or to its left.
template <class Word>
struct Steps {
  Word plus;
  Word minus;
};

// Takes the differences along a cell's left and top sides, and leaves those along its right and bottom.
// Without substitutions no difference is 0, and only `minus` is kept.
template <bool kIndel, Given kGiven = Given::differ, class Word>
WM_INLINE void fill_cell(Steps<Word>& down, Steps<Word>& across, const Word& given) {
  const Steps<Word> left{down.plus, down.minus};
  const Steps<Word> top{across.plus, across.minus};
  using Cell = Gates<Word>;
  if constexpr (kIndel) {
    Cell::template matches_or_outside<kGiven>(down.minus, given, left.minus, top.minus);
    Cell::template matches_or_outside<kGiven>(across.minus, given, top.minus, left.minus);
  } else {
    Word costs;
    Cell::template differs_outside<kGiven>(costs, given, left.minus, top.minus);
    Cell::and_not(across.minus, left.plus, costs);
    Cell::and_not(down.minus, top.plus, costs);
    Cell::or_and_not(across.plus, left.minus, costs, left.plus);
    Cell::or_and_not(down.plus, top.minus, costs, top.plus);
  }
}

// Makes `plus` true again after `fill_cell`.
template <bool kIndel, class Word>
WM_INLINE void complete(Steps<Word>& steps) {
  if constexpr (kIndel) steps.plus = ~steps.minus;
}

// The diagonals, as column minus row, that a path within the limit can touch.
struct Band {
  i64 low;
  i64 high;
};

// For paths that end on any of these diagonals.
WM_INLINE Band band_within(u32 limit, Band ends) { return {-((limit - ends.low) / 2), (limit + ends.high) / 2}; }

// The columns [from, to) of `columns` that the rows [top, bottom) have in the band.
WM_INLINE Range columns_in(Band band, i64 top, i64 bottom, u32 columns) {
  const auto clip = [=](i64 column) { return column < 0 ? 0 : column < columns ? static_cast<u32>(column) : columns; };
  return {clip(top + band.low), clip(bottom + band.high)};
}

constexpr u32 kRowsPerSum = 4;

// A number for each bit of a word: the sum over rows of one plus the difference down that row.
template <class Word, u32 kBits>
struct RowSum {
  // Adds kRowsPerSum rows. Where `exists` has no bit, a row's difference is 0.
  WM_INLINE void add(const Steps<Word>* rows, const Word* exists) {
    Word twos[kRowsPerSum];
    WM_UNROLL_ALWAYS
    for (u32 row = 0; row < kRowsPerSum; ++row)
      add_two(bits[0], rows[row].plus & exists[row], ~(rows[row].minus & exists[row]), twos[row]);
    Word fours[2];
    add_two(bits[1], twos[0], twos[1], fours[0]);
    add_two(bits[1], twos[2], twos[3], fours[1]);
    Word carry;
    add_two(bits[2], fours[0], fours[1], carry);
    WM_UNROLL_ALWAYS
    for (u32 bit = 3; bit < kBits; ++bit) {
      bits[bit] ^= carry;
      carry &= ~bits[bit];
    }
  }

  // Clears the bits of `kept` whose number is above `most`.
  WM_INLINE void keep_at_most(i64 most, Word& kept) const {
    if (most >= (1 << kBits)) return;
    Word is_above{};
    WM_UNROLL_ALWAYS
    for (u32 bit = 0; bit < kBits; ++bit) {
      const u32 is_clear = ((static_cast<u32>(most) >> bit) & 1) - 1;
      is_above = (is_above & bits[bit]) | (is_clear & (is_above | bits[bit]));
    }
    kept &= most < 0 ? Word{} : ~is_above;
  }

  Word bits[kBits]{};

 private:
  static WM_INLINE void add_two(Word& sum, const Word& one, const Word& other, Word& carry) {
    Gates<Word>::add(carry, sum, sum, one, other);
  }
};

}  // namespace warpmatch
