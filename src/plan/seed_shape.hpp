// How a group's patterns are cut into seeds; core/seeds.hpp has the idea.
#pragma once

#include <algorithm>

#include "core/seeds.hpp"

namespace warpmatch {

// Symbols [begin, end) of a pattern's core (plan/seed_keys.hpp).
struct Piece {
  u32 begin;
  u32 end;
  u32 allowance;
  bool is_leftward;
  u32 flank;  // Where its neighbour ends, on the far side.
};

// Pieces pair up from the right. If their number is odd, the first leans on the pair after it.
struct SeedShape {
  static constexpr u32 kMaxAllowance = 3;
  static constexpr u32 kMaxStride = 16;

  u32 max_errors = 0;
  bool has_gaps = false;
  u32 planes = kBasePlanes;
  u32 pieces = 1;      // At most max_errors + 1.
  u32 key_length = 1;  // More than any allowance.
  // Keys are looked up only at its multiples, so a piece gives this many seeds. It is a power of two, and above 1 only
  // for exact pieces of at least key_length + stride - 1 symbols.
  u32 stride = 1;

  // The later pieces are the longer, and get the errors that are left over.
  [[nodiscard]] u32 allowance(u32 piece) const {
    return ((max_errors + 1) / pieces) - (piece + ((max_errors + 1) % pieces) >= pieces ? 0 : 1);
  }

  // The most errors that a piece and its neighbour are tested for.
  [[nodiscard]] u32 budget() const {
    if (pieces <= 3) return max_errors;
    const u32 last_pair = allowance(pieces - 2) + allowance(pieces - 1) + 1;
    return pieces % 2 == 0 ? last_pair : std::max(last_pair, allowance(0) + allowance(1) + allowance(2) + 2);
  }

  // With gaps, the other bits of a word of text are for the rows to shift into.
  [[nodiscard]] u32 tested_rows() const { return kPlaneBits - (has_gaps ? std::max(budget(), 1U) : 1); }

  [[nodiscard]] Piece piece(u32 index, u32 core_length) const {
    const auto edge = [&](u32 i) { return static_cast<u32>(u64{core_length} * std::min(i, pieces) / pieces); };
    const bool is_lone = index == 0 && pieces % 2 == 1;
    const bool is_leftward = !is_lone && (pieces - index) % 2 == 1;
    return {edge(index), edge(index + 1), allowance(index), is_leftward,
            is_leftward ? edge(index - 1) : edge(index + (is_lone ? 3 : 2))};
  }
};

}  // namespace warpmatch
