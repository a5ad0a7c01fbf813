// core/wavefront.hpp with a block to a pair and a thread to a diagonal. A long match is followed by the whole warp.
#pragma once

#include "gpu/kernels/common.cuh"
#include "gpu/kernels/compare_jobs.hpp"

namespace warpmatch::gpu {

// The bytes, up to `most`, that agree at each lane's two places. All lanes call it, and count its long steps.
WM_INLINE u32 follow_matches(const u8* codes, u64 one, u64 other, u32 most, u32& long_steps) {
  constexpr u32 kLaneBytes = 4 * kWordBytes;
  u32 agreed = most == 0 ? 0 : min(most, agreeing_bytes(codes + one, codes + other));
  for (u32 lanes = __ballot_sync(kAllLanes, agreed == kWordBytes); lanes != 0; lanes &= lanes - 1) {
    const u32 owner = lowest_bit(lanes);
    const u8* const first = codes + __shfl_sync(kAllLanes, one, static_cast<int>(owner));
    const u8* const second = codes + __shfl_sync(kAllLanes, other, static_cast<int>(owner));
    const u32 size = __shfl_sync(kAllLanes, most, static_cast<int>(owner));
    for (u32 done = 0;; done += kWarpSize * kLaneBytes) {
      ++long_steps;
      const u32 at = done + (lane_index() * kLaneBytes);
      u32 run = 0;
      if (at < size) {
#pragma unroll
        for (u32 offset = 0; offset < kLaneBytes; offset += kWordBytes) {
          const u32 bytes = agreeing_bytes(first + at + offset, second + at + offset);
          run += run == offset ? bytes : 0;
        }
      }
      const u32 stopped = __ballot_sync(kAllLanes, run < kLaneBytes);
      if (stopped == 0) continue;
      const u32 end = __shfl_sync(kAllLanes, at + run, static_cast<int>(lowest_bit(stopped)));
      if (lane_index() == owner) agreed = min(size, end);
      break;
    }
  }
  return agreed;
}

// Returns the furthest row of this thread's diagonals.
WM_INLINE u32 advance_front(const DiagonalsJob& job, const Pair& pair, u32 cost, const int* before, int* rows,
                            u32& long_steps) {
  const Front front = cost == 0 ? Front{0, 0} : front_of(pair, cost);
  const auto height = static_cast<int>(pair.first.size);
  const auto width = static_cast<int>(pair.second.size);
  u32 furthest = 0;
  for (int first = front.low; first <= front.high; first += static_cast<int>(blockDim.x)) {
    const int diagonal = first + static_cast<int>(threadIdx.x);
    const bool is_in_front = diagonal <= front.high;
    const int last_row = is_in_front ? min(height, width - diagonal) : 0;
    int row = is_in_front && cost > 0 ? min(last_row, row_after_edit(before + diagonal, job.is_indel != 0)) : 0;
    row += static_cast<int>(follow_matches(job.codes, (pair.first.begin + static_cast<u32>(row)) << job.shift,
                                           (pair.second.begin + static_cast<u32>(row + diagonal)) << job.shift,
                                           static_cast<u32>(last_row - row) << job.shift, long_steps) >>
                            job.shift);
    if (!is_in_front) continue;
    rows[diagonal] = row;
    furthest = max(furthest, row == height && diagonal == width - height ? Reach::kEnd : static_cast<u32>(row));
  }
  if (threadIdx.x < 2)
    rows[front.low - 1 - static_cast<int>(threadIdx.x)] = rows[front.high + 1 + static_cast<int>(threadIdx.x)] =
        kUnreached;
  return furthest;
}

WM_INLINE void diagonals(const DiagonalsJob& job) {
  int* const middle = job.rows + (u64{2} * blockIdx.x * job.front_size) + (job.front_size / 2);
  const auto rows_of = [&](u32 cost) { return middle + (u64{cost % 2} * job.front_size); };
  u32* const furthest = shared_words();  // Of the even costs and the odd, so that one barrier a cost is enough.
  for (u32 index = blockIdx.x; index < job.count; index += gridDim.x) {
    const Attempt attempt = job.attempts[index];
    if (threadIdx.x < 2) furthest[threadIdx.x] = 0;
    __syncthreads();
    Reach reach{0, 0};
    for (u32 long_steps = 0;; ++reach.cost) {
      const u32 own =
          advance_front(job, attempt.pair, reach.cost, rows_of(reach.cost + 1), rows_of(reach.cost), long_steps);
      if (own > reach.row) atomicMax(furthest + (reach.cost % 2), own);
      // In repeats every diagonal matches far, and a band is faster.
      constexpr u32 kRowsPerLongStep = 64;
      const bool is_in_repeats = long_steps > (attempt.pair.first.size / kRowsPerLongStep) + (4 * reach.cost) + 1;
      const bool gives_up = __syncthreads_or(is_in_repeats && attempt.least < attempt.most) != 0;
      reach.row = max(reach.row, furthest[reach.cost % 2]);
      if (reach.row == Reach::kEnd || gives_up || !attempt.goes_beyond(reach.cost, reach.row)) break;
    }
    if (threadIdx.x == 0) job.reaches[index] = reach;
    __syncthreads();
  }
}

}  // namespace warpmatch::gpu
