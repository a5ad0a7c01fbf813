// Many literals: the filter of core/key_filter.hpp finds the starts, and kernels/walks.cuh walks from them.
#pragma once

#include "gpu/kernels/walks.cuh"

namespace warpmatch::gpu {

// Bit i says whether a pattern may start kStride - 1 bytes before byte i.
template <u32 kKeyBytes, u32 kStride, Folding kFolding, u32 kWords>
WM_INLINE u32 possible_starts(const KeyFilterView& filter, u32 filter_words, u32 (&words)[kWords]) {
#pragma unroll
  for (u32& word : words) word = kFolding == Folding::letters ? without_case(word) : word;
  const auto bytes_at = [&](u32 i) {
    return word_at(words, i) | (kKeyBytes > 4 ? u64{word_at(words, i + 4)} << 32 : 0);
  };
  u32 passed = 0;
#pragma unroll
  for (u32 i = 0; i < LiteralSetJob::kLaneBytes; i += kStride) {
    u64 key = bytes_at(i) & (kKeyBytes == kMaxKeyLength ? filter.mask | ~0U : filter.mask);
    if constexpr (kKeyBytes > kMaxKeyLength) key = make_key(filter, key, bytes_at(i + kWordBytes));
    const u32 hash = hash_key(key);
    passed = __funnelshift_r(passed, phases_in(filter.words[word_of(hash, filter_words)], hash), kStride);
  }
  return passed;
}

// Keys have up to kKeyBytes: 4, 8 or 16. kIsShared: the filter fits in shared memory.
template <u32 kKeyBytes, u32 kStride, u32 kFolding, bool kIsShared>
WM_INLINE void literal_set(const LiteralSetJob& job) {
  constexpr auto kTrieFolding = static_cast<Folding>(kFolding);
  constexpr u32 kLaneBytes = LiteralSetJob::kLaneBytes;
  const u32 shared_filter = kIsShared ? job.filter_words : 0;
  for (u32 i = threadIdx.x; i < shared_filter / 4; i += blockDim.x) {
    shared_memory[i] = __ldg(reinterpret_cast<const uint4*>(job.filter.words) + i);
  }
  __syncthreads();
  KeyFilterView filter = job.filter;
  if constexpr (kIsShared) filter.words = shared_words();

  const AlignedText text(job.scan);
  Reporter reporter(job.scan);
  const u32 queue = shared_filter + (threadIdx.x / kWarpSize * LiteralSetJob::kQueueWordsPerWarp);
  Walks<kTrieFolding> walks(job, reinterpret_cast<uint2*>(shared_words() + queue), reporter);
  const u32 last = text.offset_of(job.last_start) + kStride - 1;
  const u32 lane_offset = lane_index() * kLaneBytes;
  const u32 jump = thread_count() * kLaneBytes;
  u32 offset = text.block_start(job.first_start) + (thread_index() * kLaneBytes);
  // The next tile is on its way while this one's walks run.
  u32 words[(kLaneBytes + (kKeyBytes > kMaxKeyLength ? kKeyBytes : kMaxKeyLength)) / 4];
  if (offset - lane_offset < last) text.load(offset, words);
  for (; offset - lane_offset < last && !walks.has_lost(); offset += jump) {
    const u32 passed = possible_starts<kKeyBytes, kStride, kTrieFolding>(filter, job.filter_words, words);
    if (offset - lane_offset + jump < last) text.load(offset + jump, words);
    walks.add(text.position_of(offset) - (kStride - 1), passed);
  }
  walks.finish();
  reporter.finish();
}

}  // namespace warpmatch::gpu
