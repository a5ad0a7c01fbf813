// Approximate search by seeds (the pigeonhole filter: Myers 1994; with the pairs of Navarro and Baeza-Yates 1999).
//
// Cut a pattern into pieces whose allowances, each plus one, add up to k + 1. Some piece of any match is then within
// its allowance, and also within `budget` together with its neighbour. Three steps use this, and none can lose a match:
//
// 1. The index holds the key of every text that begins (or, for the second of a pair, ends) close enough to a piece.
// 2. A candidate is tested against its piece and the neighbour, on two bits of each symbol.
// 3. Where one passes, the block of ends around it is confirmed, once, by Myers' scan or by counting mismatches.
//
// Steps 1 and 2 read the text as bit planes. Worst case: every position is a candidate for every pattern, so an engine
// counts its candidates and gives way to a scan.
#pragma once

#include "core/types.hpp"

namespace warpmatch {

constexpr u32 kPlaneBits = 32;
constexpr u32 kBasePlanes = 2;
constexpr u32 kBytePlanes = 4;
constexpr u32 kMaxSeedBudget = 7;

// The bit of a byte that a plane holds. The first two tell A, C, G and T or U apart, and none sees ASCII's case.
WM_INLINE constexpr u32 bit_of_plane(u32 plane) { return plane == 2 ? 0 : plane == 3 ? 3 : plane + 1; }

// The pattern from a seed's key on, in the direction of its neighbour: row r is bit r of the first two planes.
struct alignas(16) SeedRows {
  u32 low;
  u32 high;
  u32 wild;    // Rows that match anything: ambiguous letters, and all beyond the neighbour.
  u32 member;  // Of the Myers table.
};

// An entry is twice a seed's number, plus this if its rows run from the key's last symbol to the left.
constexpr u32 kLeftward = 1;

struct SeedView {
  const u32* present;  // A bit for each slot.
  const u32* ranks;    // For each word of `present`, the bits set in those before it.
  const u32* buckets;  // The present slot of rank r has entries[buckets[r] .. buckets[r + 1]).
  const u32* entries;
  const SeedRows* rows;
  const u32* reaches;  // For each seed, from its key's first symbol to the pattern's end.
  u32 key_length;      // A key is this many bits of each plane, first plane lowest.
  u32 factor;
  u32 slot_shift;
  u32 slack;        // How far gaps can move an end.
  u32 block_shift;  // An end's block is its position shifted by this.
};

WM_INLINE u32 slot_of(const SeedView& table, u32 key) { return (key * table.factor) >> table.slot_shift; }

// Whether the rows match the start of the text within kBudget errors, by diagonal transition.
// A diagonal's state has a bit set for each row that is reached, and one more: a carry then slides it over the matches,
// the furthest of several states is their OR, and a state as it stands has paid for the next row.
template <int kBudget, bool kGaps>
WM_INLINE bool may_match(const SeedRows& rows, u32 text_low, u32 text_high) {
  constexpr int kBand = kGaps ? kBudget : 0;
  u32 reached[(2 * kBand) + 2] = {};
  u32 any = 0;
  WM_UNROLL
  for (int errors = 0; errors <= kBudget; ++errors) {
    u32 left = 0;
    WM_UNROLL
    for (int diagonal = -kBand; diagonal <= kBand; ++diagonal) {
      if (diagonal < -errors || diagonal > errors) continue;
      const u32 low = diagonal < 0 ? text_low << -diagonal : text_low >> diagonal;
      const u32 high = diagonal < 0 ? text_high << -diagonal : text_high >> diagonal;
      const u32 matching = rows.wild | ~((low ^ rows.low) | (high ^ rows.high));
      u32& state = reached[kBand + diagonal];
      const u32 free = state | reached[kBand + diagonal + 1] | (left >> 1) | matching;
      left = state;
      state = free ^ (free + 1);
      if (errors == kBudget) any |= state;
    }
  }
  return any >> 31 != 0;
}

// A block of ends where a member of the table may match.
WM_INLINE u64 suspect_of(u32 block, u32 member) { return (u64{block} << 32) | member; }
WM_INLINE u32 member_of(u64 suspect) { return static_cast<u32>(suspect); }

WM_INLINE Range ends_of(const SeedView& table, u64 suspect, Range range) {
  const u32 first = static_cast<u32>(suspect >> 32) << table.block_shift;
  const u32 last = first + ((1U << table.block_shift) - 1);
  return {first > range.from ? first - 1 : range.from, last < range.to ? last : range.to};
}

// Calls visit(suspect) for each block in which a match through this seed can end, within `range`.
// A key may begin just before the text.
template <class Visit>
WM_INLINE void visit_suspects(const SeedView& table, u32 entry, int position, Range range, Visit visit) {
  const i64 end = i64{position} + table.reaches[entry / 2];
  const i64 first = end - table.slack > range.from ? end - table.slack : i64{range.from} + 1;
  const i64 last = end + table.slack < range.to ? end + table.slack : i64{range.to};
  if (first > last) return;
  for (i64 block = first >> table.block_shift; block <= last >> table.block_shift; ++block) {
    visit(suspect_of(static_cast<u32>(block), table.rows[entry / 2].member));
  }
}

}  // namespace warpmatch
