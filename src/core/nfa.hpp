// The k-error NFA (Ukkonen 1985; Wu and Manber 1992), with each of its (k + 1) x (m + 1) states sliced along the text.
//
// Bit d of state (e, j) says that the pattern's first j symbols match, within e errors, a text that ends at d + j.
// A match then keeps its bit, and a gap moves it to the next. The states are visited a row j at a time, so only k + 1
// are live however long the pattern is. Those with j <= e are always active and never computed, and a block of text is
// abandoned at the first row with no active state. With gaps, the k bits at each edge of a block are incomplete, and
// belong to its neighbours.
// Worst case: no block is abandoned, for text x m x (k + 1) / block steps.
#pragma once

#include "core/myers.hpp"
#include "core/symbols.hpp"
#include "core/types.hpp"

namespace warpmatch {

constexpr u32 kMaxNfaErrors = 31;  // A block of 64 bits then owns two.
constexpr u32 kMaxByteSets = 32;
constexpr u32 kSetsPerTable = 8;

struct NfaView {
  const u8* sets_of_byte;  // Bit s % 8 of entry [s / 8 * 256 + byte]: the byte is in set s.
  const u8* rows;          // The set of bytes that each row matches.
  const u32* offsets;      // Member i has rows[offsets[i] .. offsets[i + 1]): its pattern, or the end of a long one.
  const u32* variants;
  u32 count;  // Of variants.
  u32 sets;
  u32 longest;  // In rows.
  u32 max_errors;
  u32 hamming;
};

// The cost to report for an end that the NFA put within k. It may turn out above k.
WM_INLINE u32 confirmed_cost(const NfaView& table, const PatternView& patterns, const u8* text, End end) {
  return table.hamming != 0 ? count_mismatches(patterns, end.variant, text, end.position, table.max_errors) : end.cost;
}

}  // namespace warpmatch
