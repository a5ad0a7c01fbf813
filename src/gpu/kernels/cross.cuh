// All pairs of two lists. A block takes its threads' left strings through a share of the bundles. Each thread keeps its
// own best links, or appends those within its limit, so only what is kept leaves the GPU.
#pragma once

#include "gpu/kernels/tile.cuh"

namespace warpmatch::gpu {

template <u32 kMetric, u32 kPlanes, bool kIsTall>
class Crosser {
 public:
  WM_INLINE Crosser(const CrossJob& job, u32 block, u32 part) : job_(job) {
    const u32 place = (block * blockDim.x) + threadIdx.x;
    const u64 scratch = (u64{blockIdx.x} * (job.longest_left + 1) * blockDim.x) + threadIdx.x;
    is_real_ = place < job.left_count;
    walker_ = {is_real_ ? job.left[place] : Segment{}, job.symbols + scratch, kIsTall ? job.edge + scratch : nullptr};
    for (u32 column = 0; column <= walker_.text.size; ++column)
      walker_.symbols[u64{column} * blockDim.x] = code_at(job.codes, code_shift(kPlanes), walker_.text.begin + column);
    if (job.top == 0 || !is_real_) return;
    keys_ = job.keys + (((u64{place} * job.parts) + part) * job.top);
    for (u32 slot = 0; slot < job.top; ++slot) keys_[slot] = Best::kNone;
  }

  // All threads call it.
  WM_INLINE void visit(u32 index) {
    const Bundle bundle = job_.bundles[index];
    const u32 first = index * kCellsPerWord;
    const u32 count = min(kCellsPerWord, job_.right_count - first);
    const Segment member = lane_index() < count ? job_.right[first + lane_index()] : Segment{};
    const Segment& left = walker_.text;
    const u32 limit = min(limit_with(bundle.longest), static_cast<u32>(bundle.most_to_beat(worst_)));
    const bool is_wanted = is_real_ && bundle.most_to_beat(worst_) >= 0 &&
                           bundle.least_cost(left.size) <= (kMetric == kHamming ? 0 : limit) &&
                           (job_.partners != Partners::later || bundle.last_index > left.index);
    if (is_real_ && !is_wanted && job_.matrix != nullptr) {
      for (u32 bit = 0; bit < count; ++bit) matrix_row()[job_.right[first + bit].index] = limit + 1;
    }
    if (__syncthreads_or(is_wanted) == 0) return;

    const u32 rows = (bundle.longest + kRowsPerSum - 1) / kRowsPerSum * kRowsPerSum;
    const Band band = band_within(limit, {i64{left.size} - bundle.longest, i64{left.size} - bundle.shortest});
    typename Rows::Sum sum;
    for (u32 top = 0, known = 0; top < rows; top += CrossJob::kTileRows) {
      const u32 height = min(CrossJob::kTileRows, rows - top);
      if (top > 0) __syncthreads();
      Rows::build(job_.codes, member, top, height);
      __syncthreads();
      const Range columns = kIsTall ? columns_in(band, top, top + height, left.size) : Range{0, left.size};
      if (is_wanted) Rows::walk(walker_, top, height, columns, known, top + height == rows, sum);
      known = columns.to;
      if constexpr (!kIsTall) break;
    }
    if (is_wanted) report(sum, (kMetric == kHamming ? 0 : i64{left.size}) - rows, limit, first, count);
  }

 private:
  using Rows = Tile<kMetric, kPlanes, kIsTall>;

  [[nodiscard]] WM_INLINE u32 limit_with(u32 size) const {
    return job_.limits[ratio_length(kMetric == kIndel, walker_.text.size, size)];
  }
  [[nodiscard]] WM_INLINE u32* matrix_row() const {
    return job_.matrix + ((walker_.text.index - job_.first_row) * job_.row_size);
  }

  WM_INLINE void report(const typename Rows::Sum& sum, i64 offset, u32 limit, u32 first, u32 count) {
    u32 kept = ~0U >> (kCellsPerWord - count);
    if (job_.matrix == nullptr) sum.keep_at_most(limit - offset, kept);
    for (; kept != 0; kept &= kept - 1) {
      const u32 bit = lowest_bit(kept);
      const Segment right = job_.right[first + bit];
      u32 number = 0;
#pragma unroll
      for (u32 place = sizeof sum.bits / sizeof(u32); place-- > 0;)
        number = __funnelshift_l(sum.bits[place] << (31 - bit), number, 1);
      const u32 cost = number + static_cast<u32>(offset);
      if (job_.matrix != nullptr) {
        matrix_row()[right.index] = min(cost, limit + 1);
      } else {
        keep(right, cost);
      }
    }
  }

  WM_INLINE void keep(const Segment& right, u32 cost) {
    const Segment& left = walker_.text;
    const u64 key = Best::key_of(cost, right.index);
    if (key > worst_ || cost > limit_with(right.size) || !are_partners(job_.partners, left.index, right.index)) return;
    if (kMetric == kHamming && left.size != right.size) return;
    if (job_.top != 0) {
      Best{keys_, job_.top}.replace_worst(key);
      worst_ = keys_[0];
    } else if (const u64 slot = atomicAdd(&job_.counters->links, u64{1}); slot < job_.capacity) {
      job_.links[slot] = {left.index, right.index, cost};
    }
  }

  const CrossJob& job_;
  Walker walker_{};
  bool is_real_ = false;
  u64* keys_ = nullptr;
  u64 worst_ = Best::kNone;
};

template <u32 kMetric, u32 kPlanes, bool kIsTall>
WM_INLINE void cross(const CrossJob& job) {
  for (;;) {
    __syncthreads();
    if (threadIdx.x == 0) {
      const bool is_full = atomicAdd(&job.counters->links, u64{0}) > job.capacity;
      *shared_words() = is_full ? job.shares : atomicAdd(&job.counters->next_share, 1U);
    }
    __syncthreads();
    if (*shared_words() >= job.shares) return;
    // The longest strings come first, so that the blocks end together.
    const u32 share = job.shares - 1 - *shared_words();
    const Route route = job.routes[share / job.parts];
    Crosser<kMetric, kPlanes, kIsTall> crosser(job, share / job.parts, share % job.parts);
    for (u32 step = share % job.parts; step < route.steps(); step += job.parts) crosser.visit(route.at(step));
  }
}

}  // namespace warpmatch::gpu
