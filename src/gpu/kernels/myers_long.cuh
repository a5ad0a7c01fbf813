// Myers' bit vectors (core/myers.hpp) for patterns of several words. A thread runs one over its stretch.
//
// The first kRegisterWords are always awake, in registers. The cut-off wakes the others near a match, and they live in
// global memory. Worst case: every word is awake, for text x words steps that each wait for memory.
#pragma once

#include "gpu/kernels/stretch.cuh"

namespace warpmatch::gpu {

template <u32 kRegisterWords>
class LongScan {
 public:
  // An odd row length spreads the bytes over the banks of shared memory.
  static constexpr u32 kRow = kRegisterWords | 1;

  WM_INLINE LongScan(const MyersJob& job, u32 member, Reporter& reporter)
      : job_(job), text_(job.scan), member_(member), reporter_(reporter) {
    upper_[0] = first_word(job, member);
#pragma unroll
    for (u32 word = 1; word < kRegisterWords; ++word) upper_[word] = {~0U, 0};
    cost_ = rise(upper_[0]) + ((kRegisterWords - 1) * kWordRows);
  }

  WM_INLINE void load_masks() const {
    __syncthreads();
    for (u32 i = threadIdx.x; i < 256 * kRegisterWords; i += blockDim.x) {
      const u32 byte = i / kRegisterWords;
      const u32 word = i % kRegisterWords;
      shared_words()[(byte * kRow) + word] = mask_for_byte(job_.table, member_, byte, word);
    }
    __syncthreads();
  }

  WM_INLINE void run(u32 tile) {
    const Stretch stretch = stretch_of(job_, text_, tile);
    for (u32 block = stretch.first_offset; block < stretch.last_offset; block += kBlockBytes) {
      u32 words[kBlockBytes / 4];
      text_.load(block, words);
#pragma unroll 1
      for (u32 offset = block; offset < block + kBlockBytes; offset += kCutoffSteps) {
        advance_four(words[0], offset, stretch.owned);
        // Registers cannot be indexed, so the next word moves to the front.
        words[0] = words[1];
        words[1] = words[2];
        words[2] = words[3];
      }
    }
  }

 private:
  [[nodiscard]] WM_INLINE Deltas& lower(u32 word) const {
    return job_.scratch[(u64{word - kRegisterWords} * thread_count()) + thread_index()];
  }

  WM_INLINE void advance_four(u32 bytes, u32 offset, Range owned) {
    const MyersView& table = job_.table;
    const u32 threshold = table.max_errors + kCutoffSteps;
    Deltas horizontal[kCutoffSteps] = {};
#pragma unroll
    for (u32 i = 0; i < kCutoffSteps; ++i) {
      const u32* masks = shared_words() + static_cast<u64>(byte_of(bytes, i) * kRow);
#pragma unroll
      for (u32 word = 0; word < kRegisterWords; ++word)
        horizontal[i] = advance(upper_[word], masks[word], horizontal[i]);
    }
    if (cost_ < threshold || awake_ > kRegisterWords) advance_lower(bytes, horizontal, threshold);
    u32 costs[kCutoffSteps];
#pragma unroll
    for (u32 i = 0; i < kCutoffSteps; ++i) costs[i] = cost_ += (horizontal[i].plus >> 31) - (horizontal[i].minus >> 31);
    if (cost_ >= threshold || awake_ < table.words) return;
#pragma unroll
    for (u32 i = 0; i < kCutoffSteps; ++i) {
      const u32 end = text_.position_of(offset + i + 1);
      if (costs[i] <= table.max_errors && owns(owned, end)) {
        reporter_.report_if_confirmed(table, {end, table.variants[member_], costs[i]});
      }
    }
  }

  WM_INLINE void advance_lower(u32 bytes, Deltas (&horizontal)[kCutoffSteps], u32 threshold) {
    for (; awake_ > kRegisterWords; --awake_) {
      const Deltas last = lower(awake_ - 1);
      if (cost_ < threshold + static_cast<u32>(__popc(last.plus))) break;
      cost_ -= rise(last);
    }
    for (; awake_ < job_.table.words && cost_ < threshold; cost_ += kWordRows) lower(awake_++) = {~0U, 0};
    for (u32 word = kRegisterWords; word < awake_; ++word) {
      Deltas vertical = lower(word);
#pragma unroll
      for (u32 i = 0; i < kCutoffSteps; ++i) {
        horizontal[i] = advance(vertical, mask_for_byte(job_.table, member_, byte_of(bytes, i), word), horizontal[i]);
      }
      lower(word) = vertical;
    }
  }

  const MyersJob& job_;
  const AlignedText text_;
  const u32 member_;
  Reporter& reporter_;
  Deltas upper_[kRegisterWords];
  u32 awake_ = kRegisterWords;
  u32 cost_;  // Of the last row that is awake.
};

template <u32 kRegisterWords>
WM_INLINE void myers_long(const MyersJob& job) {
  if (job.gate != nullptr && *job.gate == 0) return;
  Reporter reporter(job.scan);
  const u32 members = job.table.count;
  for (u64 item = blockIdx.x; item < u64{members} * job.tiles; item += gridDim.x) {
    LongScan<kRegisterWords> scan(job, static_cast<u32>(item % members), reporter);
    scan.load_masks();
    scan.run(static_cast<u32>(item / members));
  }
  reporter.finish();
}

}  // namespace warpmatch::gpu
