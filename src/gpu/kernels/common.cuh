// What all kernels share: loading text and reporting ends.
#pragma once

#include "gpu/kernels/jobs.hpp"

namespace warpmatch::gpu {

constexpr u32 kAllLanes = ~0U;

extern __shared__ uint4 shared_memory[];

WM_INLINE u32* shared_words() { return reinterpret_cast<u32*>(shared_memory); }
WM_INLINE u32 lane_index() { return threadIdx.x % kWarpSize; }
WM_INLINE u32 thread_index() { return (blockIdx.x * blockDim.x) + threadIdx.x; }
WM_INLINE u32 thread_count() { return gridDim.x * blockDim.x; }
WM_INLINE u32 byte_of(u32 word, u32 index) { return (word >> (8 * index)) & 0xFF; }
WM_INLINE u32 lowest_bit(u32 bits) { return static_cast<u32>(__ffs(static_cast<int>(bits)) - 1); }
// How many of the lanes come before this one.
WM_INLINE u32 lanes_before(u32 lanes) { return static_cast<u32>(__popc(lanes & ((1U << lane_index()) - 1))); }

WM_INLINE u64 warp_sum(u64 value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(kAllLanes, value, distance);
  return value;
}

// Text addressed by offset from the aligned address at or before it. Bytes outside it are never touched, and read as 0.
class AlignedText {
 public:
  WM_INLINE explicit AlignedText(const Scan& scan)
      : begin_(static_cast<u32>(reinterpret_cast<u64>(scan.text) % kBlockBytes)),
        end_(begin_ + scan.size),
        base_(scan.text - begin_) {}

  [[nodiscard]] WM_INLINE u32 offset_of(u32 position) const { return position + begin_; }
  // Before the text this wraps around, to a position that no range owns.
  [[nodiscard]] WM_INLINE u32 position_of(u32 offset) const { return offset - begin_; }
  [[nodiscard]] WM_INLINE u32 block_start(u32 position) const {
    return offset_of(position) / kBlockBytes * kBlockBytes;
  }
  [[nodiscard]] WM_INLINE u32 byte(u32 offset) const { return offset >= begin_ && offset < end_ ? base_[offset] : 0; }

  // Loads an even number of words from the start of a block, whose offset may have wrapped around from below 0.
  template <u32 kWords>
  WM_INLINE void load(u32 offset, u32 (&words)[kWords]) const {
    if (offset < begin_ || u64{offset} + sizeof words > end_) {
#pragma unroll
      for (u32 i = 0; i < kWords; ++i) words[i] = word_at_edge(offset + (4 * i));
      return;
    }
    const u8* bytes = base_ + offset;
#pragma unroll
    for (u32 i = 0; i + 4 <= kWords; i += 4) {
      const uint4 block = __ldg(reinterpret_cast<const uint4*>(bytes) + (i / 4));
      words[i] = block.x;
      words[i + 1] = block.y;
      words[i + 2] = block.z;
      words[i + 3] = block.w;
    }
    if constexpr (kWords % 4 != 0) {
      const uint2 rest = __ldg(reinterpret_cast<const uint2*>(bytes) + (kWords / 2) - 1);
      words[kWords - 2] = rest.x;
      words[kWords - 1] = rest.y;
    }
  }

 private:
  [[nodiscard]] WM_INLINE u32 word_at_edge(u32 offset) const {
    u32 word = 0;
#pragma unroll 1
    for (u32 i = 0; i < 4; ++i) word |= byte(offset + i) << (8 * i);
    return word;
  }

  u32 begin_;
  u32 end_;
  const u8* base_;
};

// The four bytes from byte `index` on.
template <u32 kWords>
WM_INLINE u32 word_at(const u32 (&words)[kWords], u32 index) {
  return __funnelshift_r(words[index / 4], words[(index / 4) + 1], 8 * (index % 4));
}

// Bit i is the given bit of byte i.
WM_INLINE u32 plane_of(const u32 (&words)[8], u32 bit) {
  constexpr u32 kLowBits = 0x01010101;
  constexpr u32 kToTopByte = 0x01020408;  // Brings the low bits of the bytes together, and likewise their fifth bits.
  u32 plane = 0;
#pragma unroll
  for (u32 i = 0; i < 8; i += 2) {
    const u32 both = ((words[i] >> bit) & kLowBits) | (((words[i + 1] >> bit) & kLowBits) << 4);
    plane = __funnelshift_r(plane, (both * kToTopByte) >> 24, 8);
  }
  return plane;
}

class Reporter {
 public:
  WM_INLINE explicit Reporter(const Scan& scan) : scan_(scan) {}

  WM_INLINE void report(End end) {
    if (scan_.capacity == 0) {
      ++counted_;
    } else if (const u64 slot = atomicAdd(&scan_.totals->count, u64{1}); slot < scan_.capacity) {
      scan_.ends[slot] = end;
    }
  }

  // fill(first) writes them, if they fit.
  template <class Fill>
  WM_INLINE void report_many(u64 many, Fill fill) {
    if (scan_.capacity == 0) {
      counted_ += many;
    } else if (const u64 slot = atomicAdd(&scan_.totals->count, many); slot + many <= scan_.capacity) {
      fill(scan_.ends + slot);
    }
  }

  // For an end that Myers' scan or the NFA put within k.
  template <class Table>
  WM_INLINE void report_if_confirmed(const Table& table, End end) {
    end.cost = confirmed_cost(table, scan_.patterns, scan_.text, end);
    if (end.cost <= table.max_errors) report(end);
  }

  // Every thread calls this last.
  WM_INLINE void finish() {
    if (__ballot_sync(kAllLanes, counted_ != 0) == 0) return;
    const u64 sum = warp_sum(counted_);
    if (lane_index() == 0) atomicAdd(&scan_.totals->count, sum);
  }

 private:
  const Scan& scan_;
  u64 counted_ = 0;
};

}  // namespace warpmatch::gpu
