// A few literals, at the speed of memory. plan/literal_table.hpp has the idea and the worst case.
//
// A thread tests the first half of each key at the 16 positions of a block, which takes an instruction for each.
// Only a block that passes pays for the second half, and only a whole key for the rest of the pattern. The keys are
// arguments, which an instruction reads as fast as it would a constant baked into it.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

// A block, and enough of the next for the keys that begin in it.
using KeyWords = u32[(kBlockBytes + kWordBytes) / 4];

// Bit i is set if the key begins at byte i.
WM_INLINE u32 find_keys(const Literal& literal, const KeyWords& words) {
  u32 found = 0;
#pragma unroll
  for (u32 i = 0; i < kBlockBytes; ++i) {
    const bool is_key = (word_at(words, i) & literal.key_mask.low) == literal.key.low &&
                        (word_at(words, i + 4) & literal.key_mask.high) == literal.key.high;
    found |= is_key ? 1U << i : 0;
  }
  return found;
}

template <bool kMasked>
WM_INLINE void search_block(const Scan& scan, const Literal& literal, const KeyWords& words, u32 position,
                            Reporter& reporter) {
  bool passes = false;
#pragma unroll
  for (u32 i = 0; i < kBlockBytes; ++i) {
    passes |= (kMasked ? word_at(words, i) & literal.key_mask.low : word_at(words, i)) == literal.key.low;
  }
  if (!passes) return;
  for (u32 found = find_keys(literal, words); found != 0; found &= found - 1) {
    const u32 end = position + lowest_bit(found) + literal.key_reach;
    if (!owns(scan.range, end) || end < literal.length) continue;
    if (literal.key_decides ||
        agreement(literal, scan.patterns, {scan.text, scan.size}, end - literal.length) == literal.length)
      reporter.report({end, literal.variant, 0});
  }
}

// kMasked: the first half of a key ignores some bits. A thread for each block is faster than any loop over them.
template <u32 kCount, bool kMasked>
WM_INLINE void literal(const LiteralJob& job) {
  const AlignedText text(job.scan);
  Reporter reporter(job.scan);
  const u32 offset = text.block_start(job.first_key) + (thread_index() * kBlockBytes);
  if (offset < text.offset_of(job.last_key)) {
    KeyWords words;
    text.load(offset, words);
#pragma unroll
    for (u32 i = 0; i < kCount; ++i)
      search_block<kMasked>(job.scan, job.literals[i], words, text.position_of(offset), reporter);
  }
  reporter.finish();
}

}  // namespace warpmatch::gpu
