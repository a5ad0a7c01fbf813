// Rows of a bundle of 32 right strings, a string to each bit of core/cells.hpp, against each thread's left string.
// The block puts the rows that each symbol matches in shared memory, where 32 symbols lie in different banks.
#pragma once

#include "gpu/kernels/common.cuh"
#include "gpu/kernels/compare_jobs.hpp"

namespace warpmatch::gpu {

// A thread's left string. Its neighbours' columns are interleaved with its own.
struct Walker {
  Segment text;
  u32* symbols;
  Steps<u32>* edge;
};

// kIsTall: a bundle may have several tiles, and each then leaves an edge for the next.
template <u32 kMetric, u32 kPlanes, bool kIsTall>
class Tile {
 public:
  using Sum = RowSum<u32, kIsTall ? 16 : 7>;

  // A warp takes a row at a time, and each lane its own member of the bundle.
  static WM_INLINE void build(const u8* codes, const Segment& member, u32 top, u32 rows) {
    for (u32 row = threadIdx.x / kWarpSize; row < rows; row += blockDim.x / kWarpSize) {
      const bool has_row = top + row < member.size;
      const u32 symbol = has_row ? code_at(codes, code_shift(kPlanes), member.begin + top + row) : 0;
      u32* const entries = table() + (u64{row} * kRowWords);
      for (u32 entry = lane_index(); entry < kRowWords; entry += kWarpSize) entries[entry] = 0;
      const u32 members = __ballot_sync(kAllLanes, has_row);
      if (lane_index() == 0) exists()[row] = members;
      __syncwarp();
#pragma unroll
      for (u32 digit = 0; digit < kDigits; ++digit) {
        if (has_row) atomicOr(entries + entry_of(symbol, digit), 1U << lane_index());
      }
    }
  }

  // `rows` is a multiple of kRowsPerSum. The tile above has left an edge up to column `known`.
  template <u32 kRows = CrossJob::kTileRows>
  static WM_INLINE void walk(const Walker& walker, u32 top, u32 rows, Range columns, u32 known, bool is_last,
                             Sum& sum) {
    if constexpr (kMetric == kHamming) {
      compare(walker, top, rows, sum);
    } else if (rows == kRows) {
      fill<kRows>(walker, columns, known, is_last, sum);
    } else if constexpr (kRows > kRowsPerSum) {
      walk<kRows - kRowsPerSum>(walker, top, rows, columns, known, is_last, sum);
    }
  }

 private:
  static constexpr bool kIsIndel = kMetric == kIndel;
  static constexpr u32 kDigits = digit_count(kPlanes);
  static constexpr u32 kRowWords = CrossJob::words_per_row(kPlanes);

  static WM_INLINE u32* exists() { return shared_words() + CrossJob::kControlWords; }
  static WM_INLINE u32* table() { return exists() + CrossJob::kTileRows; }

  static WM_INLINE u32 entry_of(u32 symbol, u32 digit) {
    constexpr u32 kBits = digit_bits(kPlanes);
    return kDigits == 1 ? symbol : (digit << kBits) + ((symbol >> (digit * kBits)) & ((1U << kBits) - 1));
  }

  static WM_INLINE u32 matching(u32 row, u32 symbol) {
    u32 bits = ~0U;
#pragma unroll
    for (u32 digit = 0; digit < kDigits; ++digit) bits &= (table() + entry_of(symbol, digit))[u64{row} * kRowWords];
    return bits;
  }

  template <u32 kRows>
  static WM_INLINE void fill(const Walker& walker, Range columns, u32 known, bool is_last, Sum& sum) {
    Steps<u32> down[kRows];
#pragma unroll
    for (u32 row = 0; row < kRows; ++row) down[row] = {~0U, 0};
    const u32* symbols = walker.symbols + (u64{columns.from} * blockDim.x);
    Steps<u32>* edge = walker.edge + (kIsTall ? columns.from * blockDim.x : 0);
    const auto edge_at = [&](u32 column, const Steps<u32>* steps) {
      return kIsTall && column < known ? *steps : Steps<u32>{~0U, 0};
    };
    // The next column is loaded while this one is filled.
    u32 next_symbol = *symbols;
    Steps<u32> next_across = edge_at(columns.from, edge);
#pragma unroll 1
    for (u32 column = columns.from; column < columns.to; ++column) {
      const u32 symbol = next_symbol;
      Steps<u32> across = kIsTall ? next_across : Steps<u32>{~0U, 0};
      next_symbol = *(symbols += blockDim.x);
      if constexpr (kIsTall) next_across = edge_at(column + 1, edge + blockDim.x);
#pragma unroll
      for (u32 row = 0; row < kRows; ++row) fill_cell<kIsIndel, Given::match>(down[row], across, matching(row, symbol));
      if constexpr (kIsTall) {
        if (!is_last) *edge = across;
        edge += blockDim.x;
      }
    }
#pragma unroll
    for (u32 row = 0; row < kRows; ++row) complete<kIsIndel>(down[row]);
#pragma unroll
    for (u32 row = 0; row < kRows; row += kRowsPerSum) sum.add(down + row, exists() + row);
  }

  static WM_INLINE void compare(const Walker& walker, u32 top, u32 rows, Sum& sum) {
    for (u32 first = 0; first < rows; first += kRowsPerSum) {
      Steps<u32> down[kRowsPerSum];
#pragma unroll
      for (u32 row = 0; row < kRowsPerSum; ++row) {
        const u32 column = top + first + row;
        down[row] = {column < walker.text.size ? ~matching(first + row, walker.symbols[u64{column} * blockDim.x]) : 0,
                     0};
      }
      sum.add(down, exists() + first);
    }
  }
};

}  // namespace warpmatch::gpu
