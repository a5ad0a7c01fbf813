// Long tables as a systolic chain of bits, lanes and warps. A warp sweeps a strip of rows over its part of the band,
// and follows the strip above it along one edge that is rewritten in place.
//
// Strips are taken in order, so a warp waits only for one that is running, however few blocks are resident.
#pragma once

#include "gpu/kernels/systole.cuh"

namespace warpmatch::gpu {

// The words of columns that a strip covers. Neither end ever moves left.
WM_INLINE Range words_of(const StripsJob::Table& table, u32 strip) {
  const i64 top = i64{strip} * kRowsPerWarp;
  const Range columns = columns_in(table.band, top, top + kRowsPerWarp, table.columns.pad + table.columns.size);
  return {columns.from / kCellsPerWord, (columns.to + kCellsPerWord - 1) / kCellsPerWord};
}

class EdgeAbove {
 public:
  WM_INLINE EdgeAbove(const volatile StripsJob::TaggedSteps* edge, u32 strip, u32 end)
      : edge_(edge), tag_(strip), end_(end) {}

  // The load is not waited for.
  WM_INLINE void fetch(u32 word) {
    fetched_ = {(u64{tag_} << 32) | ~0U, u64{tag_} << 32};
    if (word < end_) fetched_ = {edge_[word].plus, edge_[word].minus};
  }

  WM_INLINE Steps<u32> await(u32 word) {
    while (__ballot_sync(kAllLanes, fetched_.plus >> 32 != tag_ || fetched_.minus >> 32 != tag_) != 0) fetch(word);
    return {static_cast<u32>(fetched_.plus), static_cast<u32>(fetched_.minus)};
  }

 private:
  const volatile StripsJob::TaggedSteps* edge_;
  u32 tag_;
  u32 end_;
  StripsJob::TaggedSteps fetched_{};
};

template <bool kIsIndel, u32 kPlanes>
WM_INLINE void sweep_strip(const StripsJob& job, const StripsJob::Table table, u32 strip) {
  constexpr u32 kLagWords = (2 * kWarpSize) - 1;
  const u32 lane = lane_index();
  const Range words = words_of(table, strip);
  volatile StripsJob::TaggedSteps* const edge = job.edges + table.first_word;
  EdgeAbove above(edge, strip, strip == 0 ? 0 : words_of(table, strip - 1).to);
  Systole<kIsIndel, kPlanes> systole(job.codes, table.rows, (strip * kRowsPerWarp) + (lane * kRowsPerThread));
  const auto symbol_in = [&](u32 word) {
    return table.columns.at(job.codes, code_shift(kPlanes), (word * kCellsPerWord) + lane);
  };
  const auto from_lane_above = [&](u32 own, u32 for_first) {
    const u32 handed = __shfl_up_sync(kAllLanes, own, 1);
    return lane == 0 ? for_first : handed;
  };

  Planes<kPlanes> columns;
  Steps<u32> steps{0, ~0U};
  u32 symbol = symbol_in(words.from);
  above.fetch(words.from);
  for (u32 word = words.from; word < words.to + kLagWords; ++word) {
    const Steps<u32> top = above.await(word);
    steps = {from_lane_above(steps.plus, top.plus), from_lane_above(steps.minus, top.minus)};
#pragma unroll
    for (u32 plane = 0; plane < kPlanes; ++plane)
      columns.bits[plane] =
          from_lane_above(columns.bits[plane], __ballot_sync(kAllLanes, ((symbol >> plane) & 1) != 0));
    symbol = symbol_in(word + 1);
    above.fetch(word + 1);
    systole.advance(columns, steps);
    if (lane == kWarpSize - 1 && word >= words.from + kLagWords) {
      edge[word - kLagWords].plus = (u64{strip + 1} << 32) | steps.plus;
      edge[word - kLagWords].minus = (u64{strip + 1} << 32) | steps.minus;
    }
  }
}

template <bool kIsIndel, u32 kPlanes>
WM_INLINE void strips(const StripsJob& job) {
  for (;;) {
    const u32 next = __shfl_sync(kAllLanes, lane_index() == 0 ? atomicAdd(job.next_strip, 1U) : 0, 0);
    if (next >= job.count) return;
    sweep_strip<kIsIndel, kPlanes>(job, job.tables[job.strips[next].table], job.strips[next].index);
  }
}

}  // namespace warpmatch::gpu
