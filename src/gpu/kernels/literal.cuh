// One literal, at the speed of memory. plan/literal_table.hpp has the idea and the worst case.
//
// A thread tests the first half of the key at the 16 positions of a block, which takes two instructions each.
// Only a block that passes pays for the second half, and only a whole key for the rest of the pattern.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

// A block, and enough of the next for the keys that begin in it.
using KeyWords = u32[(kBlockBytes + kMaxKeyLength) / 4];

// Bit i is set if the key begins at byte i.
WM_INLINE u32 find_keys(const LiteralJob& job, const KeyWords& words) {
  u32 found = 0;
#pragma unroll
  for (u32 i = 0; i < kBlockBytes; ++i) {
    const bool is_key =
        (word_at(words, i) & job.mask.low) == job.key.low && (word_at(words, i + 4) & job.mask.high) == job.key.high;
    found |= is_key ? 1U << i : 0;
  }
  return found;
}

template <bool kMasked>
WM_INLINE void search_block(const LiteralJob& job, const AlignedText& text, u32 offset, Reporter& reporter) {
  KeyWords words;
  text.load(offset, words);
  bool passes = false;
#pragma unroll
  for (u32 i = 0; i < kBlockBytes; ++i) {
    passes |= (kMasked ? word_at(words, i) & job.mask.low : word_at(words, i)) == job.key.low;
  }
  if (!passes) return;
  for (u32 found = find_keys(job, words); found != 0; found &= found - 1) {
    const u32 position = text.position_of(offset + lowest_bit(found));
    if (position < job.first_key || position >= job.last_key) continue;
    const u32 end = position + job.reach;
    job.key_decides != 0 ? reporter.report({end, job.variant, 0}) : reporter.report_if_equal(job.variant, end);
  }
}

// kMasked: the first half of the key ignores some bits. A thread for each block is faster than any loop over them.
template <bool kMasked>
WM_INLINE void literal(const LiteralJob& job) {
  const AlignedText text(job.scan);
  Reporter reporter(job.scan);
  const u32 offset = text.block_start(job.first_key) + (thread_index() * kBlockBytes);
  if (offset < text.offset_of(job.last_key)) search_block<kMasked>(job, text, offset, reporter);
  reporter.finish();
}

}  // namespace warpmatch::gpu
