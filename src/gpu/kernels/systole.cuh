// A thread's part of a systolic chain over core/cells.hpp. Each bit holds two rows, and is one column behind the bit
// above it. A bit that is fed -1 hands on -1 and keeps its +1s, whatever the symbols: so it waits for its first column.
#pragma once

#include "gpu/kernels/common.cuh"
#include "gpu/kernels/compare_jobs.hpp"

namespace warpmatch::gpu {

// Bit i of each plane belongs to the ith of 32 symbols.
template <u32 kPlanes>
struct Planes {
  WM_INLINE void take_last(u32 symbol) {
#pragma unroll
    for (u32 plane = 0; plane < kPlanes; ++plane) bits[plane] = __funnelshift_r(bits[plane], symbol >> plane, 1);
  }

  u32 bits[kPlanes]{};
};

template <bool kIsIndel, u32 kPlanes>
class Systole {
 public:
  WM_INLINE Systole(const u8* codes, const Course& rows, u32 first_row) {
#pragma unroll 4
    for (u32 row = first_row + kRowsPerThread; row > first_row; row -= 2) {
      rows_[0].take_last(rows.at(codes, code_shift(kPlanes), row - 2));
      rows_[1].take_last(rows.at(codes, code_shift(kPlanes), row - 1));
    }
  }

  // Takes 32 columns and their top edge. Leaves in their place the 32 before them, and the bottom edge of those.
  WM_INLINE void advance(Planes<kPlanes>& columns, Steps<u32>& edge) {
#pragma unroll
    for (u32 step = 1; step <= kCellsPerWord; ++step) {
      if constexpr (!kIsIndel) hand_on(across_.plus, edge.plus);
      hand_on(across_.minus, edge.minus);
      u32 differs[2]{};
#pragma unroll
      for (u32 plane = 0; plane < kPlanes; ++plane) {
        const u32 symbols = __funnelshift_rc(before_.bits[plane], columns.bits[plane], step);
        differs[0] |= symbols ^ rows_[0].bits[plane];
        differs[1] |= symbols ^ rows_[1].bits[plane];
      }
      fill_cell<kIsIndel>(down_[0], across_, differs[0]);
      fill_cell<kIsIndel>(down_[1], across_, differs[1]);
    }
    complete<kIsIndel>(edge);
    const Planes<kPlanes> done = before_;
    before_ = columns;
    columns = done;
  }

 private:
  static WM_INLINE void hand_on(u32& bits, u32& port) {
    const u32 moved = __funnelshift_r(bits, port, 1);
    port = __funnelshift_r(port, bits, 1);
    bits = moved;
  }

  Planes<kPlanes> rows_[2];
  Planes<kPlanes> before_;
  Steps<u32> down_[2]{{~0U, 0}, {~0U, 0}};
  Steps<u32> across_{0, ~0U};
};

}  // namespace warpmatch::gpu
