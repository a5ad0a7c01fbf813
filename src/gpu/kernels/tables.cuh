// Short pairs, a pair to a thread, which sweeps one strip after another.
#pragma once

#include "gpu/kernels/systole.cuh"

namespace warpmatch::gpu {

template <bool kIsIndel, u32 kPlanes>
WM_INLINE u32 fill_table(const u8* codes, const Pair& pair) {
  const u32 pad = (0 - pair.first.size) % kRowsPerThread;
  const Course rows{pair.first.begin, pair.first.size, pad, 0};
  const Course columns{pair.second.begin, pair.second.size, pad, 0};
  const u32 width = pad + columns.size;
  const u32 words = (width + kCellsPerWord - 1) / kCellsPerWord;
  Steps<u32> edge[((TablesJob::kLongest + kRowsPerThread) / kCellsPerWord) + 1];
  for (u32 word = 0; word <= words; ++word) edge[word] = {~0U, 0};

  for (u32 top = 0; top < pad + rows.size; top += kRowsPerThread) {
    Systole<kIsIndel, kPlanes> systole(codes, rows, top);
    for (u32 word = 0; word <= words; ++word) {
      Planes<kPlanes> symbols;
#pragma unroll 8
      for (u32 column = 0; column < kCellsPerWord; ++column)
        symbols.take_last(columns.at(codes, code_shift(kPlanes), (word * kCellsPerWord) + column));
      Steps<u32> steps = edge[word];
      systole.advance(symbols, steps);
      if (word > 0) edge[word - 1] = steps;
    }
  }
  int cost = static_cast<int>(pad + rows.size);
  for (u32 word = 0; word < words; ++word) {
    const u32 beyond = word + 1 == words ? (0 - width) % kCellsPerWord : 0;
    cost += __popc(edge[word].plus << beyond) - __popc(edge[word].minus << beyond);
  }
  return static_cast<u32>(cost);
}

template <u32 kMetric, u32 kPlanes>
WM_INLINE void tables(const TablesJob& job) {
  for (u32 index = thread_index(); index < job.count; index += thread_count()) {
    const Pair pair = job.pairs[index];
    u32 cost = 0;
    if constexpr (kMetric == kHamming) {
      const auto symbol = [&](u64 at) { return code_at(job.codes, code_shift(kPlanes), at); };
      for (u32 at = 0; at < pair.first.size; ++at)
        cost += symbol(pair.first.begin + at) != symbol(pair.second.begin + at) ? 1 : 0;
    } else {
      cost = fill_table<(kMetric == kIndel), kPlanes>(job.codes, pair);
    }
    job.costs[index] = cost;
  }
}

}  // namespace warpmatch::gpu
