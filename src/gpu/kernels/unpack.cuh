// Turns packed text (gpu/packing.hpp) back into bytes.
//
// A group is n + 1 rows of text, packed into n. Each byte of the first n rows holds its own class in its low bits, and
// above them a part of the class in the last row: the lowest part in the first row. A thread takes a column of words.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

WM_INLINE u32 bytes_for(u32 classes) {
  const u8* examples = reinterpret_cast<const u8*>(shared_words());
  u32 word = 0;
#pragma unroll
  for (u32 i = 0; i < 4; ++i) word |= u32{examples[byte_of(classes, i)]} << (8 * i);
  return word;
}

WM_INLINE void unpack(const UnpackJob& job) {
  constexpr u32 kColumns = kPackedRowBytes / 4;
  constexpr u32 kEachByte = 0x01010101;
  if (threadIdx.x < kMaxPackedClasses / 4) shared_words()[threadIdx.x] = job.examples[threadIdx.x];
  __syncthreads();
  const u32 group = thread_index() / kColumns;
  if (group >= job.groups) return;
  const u32 rows = packed_rows(job.bits);
  const u32 own_bits = ((1U << job.bits) - 1) * kEachByte;
  u32 source = (group * rows * kColumns) + (thread_index() % kColumns);
  u32 target = source + (group * kColumns);
  u32 last_row = 0;
  for (u32 row = 0; row < rows; ++row, source += kColumns, target += kColumns) {
    const u32 word = job.packed[source];
    job.out[target] = bytes_for(word & own_bits);
    last_row |= (word & ~own_bits) >> job.bits << (row * (8 - job.bits));
  }
  job.out[target] = bytes_for(last_row);
}

}  // namespace warpmatch::gpu
