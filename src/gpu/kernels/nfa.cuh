// The k-error NFA (core/nfa.hpp). A block turns a tile of the text into a bitmap for each set, in shared memory. Each
// state is then spread over the block, with 96 of its bits in the registers of each thread.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

constexpr u32 kSetTableWords = 256 * kMaxByteSets / kSetsPerTable / 4;

WM_INLINE u32* bitmap_of(const NfaJob& job, u32 set) {
  return shared_words() + kSetTableWords + static_cast<u64>(set * job.bitmap_words);
}

WM_INLINE void load_bitmaps(const NfaJob& job, const AlignedText& text, u32 offset) {
  for (u32 i = threadIdx.x; i < kSetTableWords; i += blockDim.x)
    shared_words()[i] = reinterpret_cast<const u32*>(job.table.sets_of_byte)[i];
  __syncthreads();
  for (u32 word = threadIdx.x; word < job.bitmap_words; word += blockDim.x) {
    u32 bytes[8];
    text.load(offset + (32 * word), bytes);
    const u8* sets_of_byte = reinterpret_cast<const u8*>(shared_words());
    for (u32 first = 0; first < job.table.sets; first += kSetsPerTable, sets_of_byte += 256) {
      u32 sets[8] = {};
#pragma unroll
      for (u32 i = 0; i < 32; ++i) sets[i / 4] += u32{sets_of_byte[byte_of(bytes[i / 4], i % 4)]} << (8 * (i % 4));
#pragma unroll
      for (u32 bit = 0; bit < kSetsPerTable; ++bit) {
        if (first + bit < job.table.sets) bitmap_of(job, first + bit)[word] = plane_of(sets, bit);
      }
    }
  }
  __syncthreads();
}

template <u32 kErrors, bool kGaps>
class NfaStates {
 public:
  static constexpr u32 kWords = NfaJob::kWords;
  static constexpr u32 kEdge = kGaps ? kErrors : 0;
  static constexpr u32 kOwned = (32 * kWords) - (2 * kEdge);

  // Whether the last row has an active state. The first row reads the bitmaps from bit `start`.
  WM_INLINE bool run(const NfaJob& job, const u8* rows, u32 length, u32 start) {
#pragma unroll
    for (auto& state : states_) {
#pragma unroll
      for (u32& word : state) word = ~0U;
    }
    // The code that leaves out the triangle grows with its area, and saves less as k grows.
    constexpr u32 kUnrolledRows = kErrors < 8 ? kErrors : 8;
    u32 row = 0;
#pragma unroll
    for (; row < kUnrolledRows; ++row) advance(bitmap_of(job, __ldg(rows + row)), start + row, row);
    while (row < length) {
      advance(bitmap_of(job, __ldg(rows + row)), start + row, kErrors);
      if (++row < length) advance(bitmap_of(job, __ldg(rows + row)), start + row, kErrors);
      ++row;
      if ((states_[kErrors][0] | states_[kErrors][1] | states_[kErrors][2]) == 0) return false;
    }
    return true;
  }

  // The first owned bit is the end `first`.
  WM_INLINE void report(const NfaJob& job, u32 variant, u32 first, Reporter& reporter) const {
#pragma unroll
    for (u32 word = 0; word < kWords; ++word) {
      for (u32 bits = states_[kErrors][word]; bits != 0; bits &= bits - 1) {
        const u32 index = (32 * word) + lowest_bit(bits) - kEdge;
        if (index >= kOwned || !owns(job.scan.range, first + index)) continue;
        u32 cost = 0;
#pragma unroll
        for (const auto& state : states_) cost += (~state[word] >> lowest_bit(bits)) & 1;
        reporter.report_if_confirmed(job.table, {first + index, variant, cost});
      }
    }
  }

 private:
  // Moves the states of up to `most` errors a row on.
  WM_INLINE void advance(const u32* bitmap, u32 bit, u32 most) {
    u32 matching[kWords];
    u32 cheaper[kWords + 1] = {};
#pragma unroll
    for (u32 word = 0; word < kWords; ++word) {
      matching[word] = __funnelshift_r(bitmap[(bit / 32) + word], bitmap[(bit / 32) + word + 1], bit);
      cheaper[word] = states_[0][word];
      states_[0][word] &= matching[word];
    }
#pragma unroll
    for (u32 errors = 1; errors <= kErrors; ++errors) {
      if (errors > most) break;
      const auto& moved = states_[errors - 1];
#pragma unroll
      for (u32 word = 0; word < kWords; ++word) {
        u32 entered = cheaper[word];
        if constexpr (kGaps) {
          entered |= __funnelshift_r(cheaper[word], cheaper[word + 1], 1) |
                     __funnelshift_l(word > 0 ? moved[word - 1] : 0, moved[word], 1);
        }
        cheaper[word] = states_[errors][word];
        states_[errors][word] = (cheaper[word] & matching[word]) | entered;
      }
    }
  }

  u32 states_[kErrors + 1][kWords];
};

template <u32 kErrors, bool kGaps>
WM_INLINE void nfa(const NfaJob& job) {
  using States = NfaStates<kErrors, kGaps>;
  const NfaView& table = job.table;
  const AlignedText text(job.scan);
  const u32 first_end = job.scan.range.from + 1 + (blockIdx.x / job.shares * blockDim.x * States::kOwned);
  // Before the text this wraps around.
  const u32 first_byte = first_end - table.longest - States::kEdge;
  load_bitmaps(job, text, text.block_start(first_byte));

  Reporter reporter(job.scan);
  const u32 own = threadIdx.x * States::kOwned;
  const u32 end_bit = (text.offset_of(first_byte) % kBlockBytes) + own + table.longest;
  for (u32 member = blockIdx.x % job.shares; member < table.count && first_end + own <= job.scan.range.to;
       member += job.shares) {
    const u32 length = table.offsets[member + 1] - table.offsets[member];
    States states;
    if (states.run(job, table.rows + table.offsets[member], length, end_bit - length))
      states.report(job, table.variants[member], first_end + own, reporter);
  }
  reporter.finish();
}

}  // namespace warpmatch::gpu
