// How Myers' kernels share out the text: a thread owns the ends of one stretch, and starts early enough to warm up.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

struct Stretch {
  Range owned;
  u32 first_offset;  // At the start of a block.
  u32 last_offset;
};

// Empty for a thread beyond the range.
WM_INLINE Stretch stretch_of(const MyersJob& job, const AlignedText& text, u32 tile) {
  const Range range = job.scan.range;
  const u32 origin = text.offset_of(range.from) / MyersJob::kStride * MyersJob::kStride;
  const u32 last = text.offset_of(range.to);
  const u64 nominal = origin + (u64{(tile * blockDim.x) + threadIdx.x} * job.stretch);
  if (nominal >= last) return {};
  const u32 begin = max(static_cast<u32>(nominal), text.offset_of(range.from));
  const u32 end = min(static_cast<u32>(nominal) + job.stretch, last);
  const u32 warm = begin > job.table.warm_up ? begin - job.table.warm_up : 0;
  return {{text.position_of(begin), text.position_of(end)}, warm / MyersJob::kStride * MyersJob::kStride, end};
}

WM_INLINE u32 mask_for_byte(const MyersView& table, u32 member, u32 byte, u32 word) {
  return table.masks[mask_index(table, member, table.class_of[byte], word)];
}

// Before any text, the cost rises by one in each of the pattern's rows.
WM_INLINE Deltas first_word(const MyersJob& job, u32 member) {
  const u32 rows = first_word_rows(job.table, length_of(job.scan.patterns, job.table.variants[member]));
  return {~0U << (kWordRows - rows), 0};
}

// How much the cost rises from the row above a word to its last.
WM_INLINE u32 rise(Deltas vertical) { return static_cast<u32>(__popc(vertical.plus) - __popc(vertical.minus)); }

}  // namespace warpmatch::gpu
