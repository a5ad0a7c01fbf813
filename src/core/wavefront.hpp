// Diagonal transition (Ukkonen 1985): for each cost in turn, the furthest row that it reaches on each diagonal.
//
// It takes about the length plus the square of the cost. At worst, in repeats, it takes their product.
#pragma once

#include "core/pairs.hpp"
#include "core/words.hpp"

namespace warpmatch {

constexpr int kUnreached = -(1 << 30);

// A pair is followed up to the cost `least`; and up to `most` while its pace promises to reach the end by then.
struct Attempt {
  Pair pair;
  u32 least;
  u32 most;

  [[nodiscard]] WM_INLINE bool goes_beyond(u32 cost, u32 furthest_row) const {
    return cost < pair.limit && cost < most &&
           (cost < least || u64{cost} * pair.first.size <= u64{most} * furthest_row);
  }
};

// How far a cost got.
struct Reach {
  static constexpr u32 kEnd = ~0U;

  u32 cost;
  u32 row;
};

// The diagonals, as column minus row, that a cost can reach and still leave within the limit.
struct Front {
  int low;
  int high;
};

WM_INLINE Front front_of(const Pair& pair, u32 cost) {
  const auto rows = static_cast<i64>(pair.first.size);
  const auto columns = static_cast<i64>(pair.second.size);
  const i64 left = static_cast<i64>(pair.limit) - cost;
  const auto least = [](i64 one, i64 other) { return one < other ? one : other; };
  return {static_cast<int>(-least(least(cost, rows), left + rows - columns)),
          static_cast<int>(least(least(cost, columns), left + columns - rows))};
}

// Where one more edit gets on a diagonal, from the rows at `before[-1]` to `before[1]`.
// It may lie past the table's edge, where nothing matches.
WM_INLINE int row_after_edit(const int* before, bool is_indel) {
  const int gap = before[-1] > before[1] + 1 ? before[-1] : before[1] + 1;
  const int along = before[0] + (is_indel ? 0 : 1);
  return gap > along ? gap : along;
}

// The bytes, up to kWordBytes, that agree at these two places.
WM_INLINE u32 agreeing_bytes(const u8* one, const u8* other) {
  const u64 difference = load_word(one) ^ load_word(other);
  return difference == 0 ? kWordBytes : first_byte_index(difference);
}

}  // namespace warpmatch
