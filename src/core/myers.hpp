// Myers' bit vectors (Myers 1999): a column of the edit-distance table, 32 rows to a word, as differences of +1 and -1.
//
// A pattern fills its words from the bottom. The rows left over at the top of the first word match everything and
// cost nothing, so the last row of every word is bit 31.
//
// The cut-off (Ukkonen 1985) leaves out the words below the last that can hold a cost within k. It is checked once in
// kCutoffSteps symbols: a cost falls by at most one a symbol, so a word is woken while the cost above it is still
// k + kCutoffSteps - 1. Costs within k stay exact, and the others never come out too low.
#pragma once

#include "core/symbols.hpp"
#include "core/types.hpp"

namespace warpmatch {

constexpr u32 kWordRows = 32;
constexpr u32 kCutoffSteps = 4;

struct MyersView {
  const u32* masks;    // The rows that a class of text bytes matches; see mask_index.
  const u8* class_of;  // For each byte.
  const u32* variants;
  u32 count;  // Of variants.
  u32 classes;
  u32 words;
  u32 width;  // Variants whose masks are interleaved, so that one vector load fetches them all.
  u32 max_errors;
  u32 warm_up;  // Symbols that a scan must see before the first end that it reports.
  u32 hamming;  // Edit distance is then only a filter, and each window that passes is compared.
};

WM_INLINE u64 mask_index(const MyersView& table, u32 member, u32 byte_class, u32 word) {
  const u64 pack = member / table.width;
  return (((((pack * table.classes) + byte_class) * table.words) + word) * table.width) + (member % table.width);
}

// Rows of the first word that belong to the pattern. Of a pattern longer than the words, only the end is scanned.
WM_INLINE u32 first_word_rows(const MyersView& table, u32 pattern_length) {
  return pattern_length >= table.words * kWordRows ? kWordRows : pattern_length - ((table.words - 1) * kWordRows);
}

// The cost to report for an end that the scan put within k. It may turn out above k.
WM_INLINE u32 confirmed_cost(const MyersView& table, const PatternView& patterns, const u8* text, End end) {
  return table.hamming != 0 ? count_mismatches(patterns, end.variant, text, end.position, table.max_errors) : end.cost;
}

// Rows where the cost is one more, and one less, than its neighbour's.
struct Deltas {
  u32 plus;
  u32 minus;
};

// Moves a word's vertical differences one symbol on, and returns its horizontal ones.
// Bit 31 of `above` is the horizontal difference in the row above the word.
WM_INLINE Deltas advance(Deltas& vertical, u32 matching_rows, Deltas above) {
  const u32 free_from_left = matching_rows | vertical.minus;
  const u32 free = matching_rows | (above.minus >> 31);
  const u32 free_from_above = (((free & vertical.plus) + vertical.plus) ^ vertical.plus) | free;
  const Deltas horizontal{vertical.minus | ~(free_from_above | vertical.plus), vertical.plus & free_from_above};
  const u32 plus = (horizontal.plus << 1) | (above.plus >> 31);
  const u32 minus = (horizontal.minus << 1) | (above.minus >> 31);
  vertical = {minus | ~(free_from_left | plus), plus & free_from_left};
  return horizontal;
}

}  // namespace warpmatch
