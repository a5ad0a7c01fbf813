// Many literals: the filter of core/key_filter.hpp, in shared memory.
//
// Few positions pass, so a lane that looked its own up would keep 31 waiting. They go to the warp's queue instead, and
// are looked up 32 at a time. The queue holds fewer than 32 between rounds, and a round adds at most 32.
// Worst case: every position has the key of every pattern.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

// All lanes of a warp call each function together.
class CandidateQueue {
 public:
  WM_INLINE CandidateQueue(const LiteralSetJob& job, u32* slots, Reporter& reporter)
      : job_(job), slots_(slots), reporter_(reporter) {}

  // Bit i of `passed` stands for first_position + i.
  WM_INLINE void add(u32 first_position, u32 passed) {
    for (u32 lanes = 0; (lanes = __ballot_sync(kAllLanes, passed != 0)) != 0; passed &= passed - 1) {
      const auto before = static_cast<u32>(__popc(lanes & ((1U << lane_index()) - 1)));
      if (passed != 0) slots_[size_ + before] = first_position + lowest_bit(passed);
      size_ += static_cast<u32>(__popc(lanes));
      if (size_ >= kWarpSize) look_up(kWarpSize);
    }
  }

  WM_INLINE void drain() { look_up(size_); }

 private:
  WM_INLINE void look_up(u32 count) {
    __syncwarp();
    size_ -= count;
    const u32 position = lane_index() < count ? slots_[size_ + lane_index()] : ~0U;
    const Scan& scan = job_.scan;
    if (position < job_.last_key) {
      visit_bucket(job_.table, key_at(job_.table, scan.text, scan.size, position), position, scan.range,
                   [&](u32 variant, u32 end) { reporter_.report_if_equal(variant, end); });
    }
    __syncwarp();
  }

  const LiteralSetJob& job_;
  u32* slots_;
  Reporter& reporter_;
  u32 size_ = 0;
};

// Keys have up to kKeyBytes: 4, 8 or 16. kMasked: they ignore some bits of the first four.
template <u32 kKeyBytes, bool kMasked>
WM_INLINE void literal_set(const LiteralSetJob& job) {
  const KeyFilterView& table = job.table;
  const u32 filter_words = 1U << (32 - table.filter_shift);
  for (u32 i = threadIdx.x; i < filter_words / 4; i += blockDim.x) {
    shared_memory[i] = __ldg(reinterpret_cast<const uint4*>(table.filter) + i);
  }
  __syncthreads();
  const u32* filter = shared_words();

  const AlignedText text(job.scan);
  Reporter reporter(job.scan);
  const u32 warp = threadIdx.x / kWarpSize;
  CandidateQueue queue(job, shared_words() + filter_words + static_cast<u64>(warp * LiteralSetJob::kQueuePerWarp),
                       reporter);
  const u32 last = text.offset_of(job.last_key);
  const u32 lane_offset = lane_index() * kBlockBytes;
  for (u32 offset = text.block_start(job.first_key) + (thread_index() * kBlockBytes); offset - lane_offset < last;
       offset += thread_count() * kBlockBytes) {
    u32 words[(kBlockBytes + (kKeyBytes > kMaxKeyLength ? kKeyBytes : kMaxKeyLength)) / 4];
    text.load(offset, words);
    u32 passed = 0;
#pragma unroll
    for (u32 i = 0; i < kBlockBytes; ++i) {
      Key key{kMasked ? word_at(words, i) & table.mask.low : word_at(words, i),
              kKeyBytes > 4 ? word_at(words, i + 4) & table.mask.high : 0};
      if constexpr (kKeyBytes > kMaxKeyLength)
        key = make_key(table, key, {word_at(words, i + 8), word_at(words, i + 12)});
      const u32 hash = hash_key(key);
      passed |= (filter_bits(hash) & ~filter[hash >> table.filter_shift]) == 0 ? 1U << i : 0;
    }
    queue.add(text.position_of(offset), passed);
  }
  queue.drain();
  reporter.finish();
}

}  // namespace warpmatch::gpu
