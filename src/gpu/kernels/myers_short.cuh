// Myers' bit vectors (core/myers.hpp) for patterns of one word. A thread runs kVariants of them over its stretch.
//
// The inner loop does not follow the cost. It counts it from the bits every fourth symbol: a cost changes by at most
// one a symbol, so it can have been within k in between only if the two counts add up to at most 2k + 4.
// A stride of 32 symbols where that happens is replayed with care. Worst case: every stride is, at three times the
// work.
#pragma once

#include "gpu/kernels/stretch.cuh"

namespace warpmatch::gpu {

// The masks of one byte, fetched in one load.
template <u32 kVariants>
struct alignas(4 * kVariants) ByteMasks {
  u32 of[kVariants];
};

template <u32 kVariants>
class ShortScan {
 public:
  WM_INLINE ShortScan(const MyersJob& job, u32 first_member, Reporter& reporter)
      : job_(job), text_(job.scan), first_member_(first_member), reporter_(reporter) {}

  WM_INLINE void load_masks() const {
    __syncthreads();
    for (u32 i = threadIdx.x; i < 256 * kVariants; i += blockDim.x) {
      shared_words()[i] = mask_for_byte(job_.table, member(i % kVariants), i / kVariants, 0);
    }
    __syncthreads();
  }

  WM_INLINE void run(u32 tile) {
    const Stretch stretch = stretch_of(job_, text_, tile);
    Deltas columns[kVariants];
#pragma unroll
    for (u32 v = 0; v < kVariants; ++v) columns[v] = first_word(job_, member(v));
    for (u32 offset = stretch.first_offset; offset < stretch.last_offset; offset += MyersJob::kStride) {
      Deltas before[kVariants];
      u32 least[kVariants];
#pragma unroll
      for (u32 v = 0; v < kVariants; ++v) before[v] = columns[v];
      advance_stride(offset, columns, least);
#pragma unroll
      for (u32 v = 0; v < kVariants; ++v) {
        if (least[v] <= (2 * job_.table.max_errors) + 4) replay(v, before[v], offset, stretch.owned);
      }
    }
  }

 private:
  // A last group that is not full repeats its last member.
  [[nodiscard]] WM_INLINE u32 member(u32 v) const { return min(first_member_ + v, job_.table.count - 1); }

  WM_INLINE static ByteMasks<kVariants> masks_for(u32 byte) {
    return reinterpret_cast<const ByteMasks<kVariants>*>(shared_words())[byte];
  }

  WM_INLINE void advance_stride(u32 offset, Deltas (&columns)[kVariants], u32 (&least)[kVariants]) const {
    u32 words[MyersJob::kStride / 4];
    text_.load(offset, words);
    u32 costs[kVariants];
#pragma unroll
    for (u32 v = 0; v < kVariants; ++v) {
      costs[v] = rise(columns[v]);
      least[v] = ~0U;
    }
#pragma unroll
    for (const u32 word : words) {
#pragma unroll
      for (u32 i = 0; i < 4; ++i) {
        const ByteMasks<kVariants> masks = masks_for(byte_of(word, i));
#pragma unroll
        for (u32 v = 0; v < kVariants; ++v) advance(columns[v], masks.of[v], {});
      }
#pragma unroll
      for (u32 v = 0; v < kVariants; ++v) {
        const u32 cost = rise(columns[v]);
        least[v] = min(least[v], costs[v] + cost);
        costs[v] = cost;
      }
    }
  }

  WM_INLINE void replay(u32 v, Deltas column, u32 offset, Range owned) {
    if (first_member_ + v >= job_.table.count) return;
#pragma unroll 1
    for (u32 i = 0; i < MyersJob::kStride; ++i) {
      advance(column, shared_words()[(text_.byte(offset + i) * kVariants) + v], {});
      const u32 end = text_.position_of(offset + i + 1);
      if (rise(column) <= job_.table.max_errors && owns(owned, end)) {
        reporter_.report_if_confirmed(job_.table, {end, job_.table.variants[member(v)], rise(column)});
      }
    }
  }

  const MyersJob& job_;
  const AlignedText text_;
  const u32 first_member_;
  Reporter& reporter_;
};

template <u32 kVariants>
WM_INLINE void myers_short(const MyersJob& job) {
  if (job.gate != nullptr && *job.gate == 0) return;
  Reporter reporter(job.scan);
  const u32 groups = (job.table.count + kVariants - 1) / kVariants;
  // Neighbouring blocks take the same tile, and find its text in the cache.
  for (u64 item = blockIdx.x; item < u64{groups} * job.tiles; item += gridDim.x) {
    ShortScan<kVariants> scan(job, static_cast<u32>(item % groups) * kVariants, reporter);
    scan.load_masks();
    scan.run(static_cast<u32>(item / groups));
  }
  reporter.finish();
}

}  // namespace warpmatch::gpu
