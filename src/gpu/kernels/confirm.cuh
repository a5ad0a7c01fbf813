// The last step of core/seeds.hpp. A suspect has kLanes lanes, with a word of its pattern to each.
//
// They form a pipeline: a lane is one symbol behind the lane above it, which hands down its horizontal differences.
// Of a pattern with more words than a warp has lanes, only the end is confirmed.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

// All lanes of a warp call this together. Those without a suspect have no ends.
template <u32 kLanes>
WM_INLINE void confirm_block(const SeedJob& job, u32 member, Range ends, Reporter& reporter) {
  constexpr u32 kAhead = 4;  // Masks that are fetched together, since none depends on the column.
  const MyersView& table = job.myers;
  const u32 variant = table.variants[member];
  const u32 words = min(table.words, kLanes);
  const u32 lane = min(lane_index() % kLanes, words - 1);
  const u32 first_rows =
      words < table.words ? kWordRows : first_word_rows(table, length_of(job.scan.patterns, variant));
  Deltas vertical{lane == 0 ? ~0U << (kWordRows - first_rows) : ~0U, 0};
  Deltas horizontal{};
  u32 cost = first_rows + (lane * kWordRows);

  const u32* masks = table.masks + mask_index(table, member, 0, table.words - words + lane);
  const u32 warm_up = min(table.warm_up, (kLanes * kWordRows) + table.max_errors);
  const u32 from = ends.from - min(ends.from, warm_up);
  const u32 length = ends.to - from;
  for (u32 step = 0; kLanes == 1 ? step < length : __ballot_sync(kAllLanes, step < length + words) != 0;
       step += kAhead) {
    u32 matching[kAhead];
#pragma unroll
    for (u32 i = 0; i < kAhead; ++i) {
      const u32 done = step + i - lane;
      const u32 byte = done < length ? job.scan.text[from + done] : 0;
      matching[i] = __ldg(masks + static_cast<u64>(table.class_of[byte] * table.words * table.width));
    }
#pragma unroll
    for (u32 i = 0; i < kAhead; ++i) {
      Deltas above{};
      if constexpr (kLanes > 1) {
        const u32 signs = (horizontal.plus >> 31) | (horizontal.minus >> 31 << 31);
        const u32 handed = __shfl_sync(kAllLanes, signs, static_cast<int>(lane_index() - 1));
        if (lane > 0) above = {handed << 31, handed};
      }
      const u32 done = step + i - lane;
      if (done >= length) continue;
      horizontal = advance(vertical, matching[i], above);
      cost += (horizontal.plus >> 31) - (horizontal.minus >> 31);
      if (cost <= table.max_errors && lane_index() % kLanes == words - 1 && from + done >= ends.from)
        reporter.report({from + done + 1, variant, cost});
    }
  }
}

template <u32 kLanes>
WM_INLINE void confirm(const SeedJob& job) {
  const u64 count = job.state->suspects;
  if (const bool has_lost = job.state->has_lost != 0; has_lost || count > job.scan.capacity) {
    if (thread_index() > 0) return;
    if (has_lost) atomicAdd(&job.scan.totals->given_way, u64{job.scan.range.to - job.scan.range.from});
    // Suspects that do not fit count as ends, so that the range is split.
    if (!has_lost) atomicAdd(&job.scan.totals->count, count);
    return;
  }
  if (thread_index() == 0 && count > job.scan.totals->suspects) job.scan.totals->suspects = count;
  Reporter reporter(job.scan);
  for (u32 index = thread_index() / kLanes; index - (lane_index() / kLanes) < count; index += thread_count() / kLanes) {
    const u64 suspect = index < count ? job.suspects[index] : 0;
    const Range ends = index < count ? ends_of(job.table, suspect, job.scan.range) : Range{};
    if (job.myers.hamming == 0) {
      confirm_block<kLanes>(job, member_of(suspect), ends, reporter);
    } else if (index < count) {
      reporter.report_if_confirmed(job.myers, {ends.to, job.myers.variants[member_of(suspect)], 0});
    }
  }
  reporter.finish();
}

}  // namespace warpmatch::gpu
