// All pairs of two lists. A thread takes a block of left strings through its share of the bundles.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/isa.hpp"
#include "base/parallel.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/cross.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "cpu/bundle-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

// Bundles are in the order of size, so their costs would land all over a matrix's row, once for each bundle. They are
// parked side by side at the row's start, and put in their columns at the end.
using Parked [[gnu::may_alias]] = std::uint16_t;
static_assert(2 * tuning::kLongestDense < UINT16_MAX);

u32* row_of(const Crossing& job, const Segment& left) {
  return job.matrix + ((left.index - job.first_row) * job.row_size);
}

// The columns of strings that are in no bundle get any value.
void put_in_columns(const Crossing& job, unsigned threads) {
  std::vector<u32> places(job.row_size);
  for (u32 place = 0; place < job.right.size(); ++place) places[job.right[place].index] = place;
  const std::size_t share = divide_up(job.left.size(), threads * tuning::kSharesPerThread);
  for_each_part(divide_up(job.left.size(), share), threads, [&](std::size_t part) {
    std::vector<std::uint16_t> parked(job.right.size());
    for (std::size_t at = part * share; at < std::min(job.left.size(), (part + 1) * share); ++at) {
      u32* const row = row_of(job, job.left[at]);
      std::memcpy(parked.data(), row, std::span(parked).size_bytes());
#pragma GCC unroll 4
      for (std::size_t column = 0; column < places.size(); ++column) row[column] = parked[places[column]];
    }
  });
}

struct Share {
  const Codes& codes;
  const Crossing& job;
  std::span<const Bundle> bundles;
  std::span<const Segment> left;
  u32 part;  // Takes every `parts`th bundle.
  u32 parts;
  std::atomic<std::size_t>& found;  // By all shares.
  std::vector<Link> links{};
};

template <Metric kMetric, bool kIsNarrow>
class Crosser {
 public:
  explicit Crosser(Share& share)
      : share_(share),
        job_(share.job),
        table_(share.codes, share.left.back().size),
        keys_(share.left.size() * job_.top, Best::kNone) {}

  void run() {
    const Route route = route_for(share_.left, share_.bundles, job_, kIndel);
    for (u32 step = share_.part; step < route.steps() && share_.found <= job_.capacity; step += share_.parts) {
      stop_if_asked();
      const std::size_t before = share_.links.size();
      const u32 index = route.at(step);
      share_.bundles[index].longest <= kLongestForFewBits ? visit<kFewBits>(index) : visit<kManyBits>(index);
      if (share_.links.size() > before) share_.found += share_.links.size() - before;
    }
    take_links(keys_, job_.top, share_.left, share_.links);
  }

 private:
  static constexpr bool kIndel = kMetric == Metric::indel;
  static constexpr u32 kFewBits = 7;
  static constexpr u32 kLongestForFewBits = 60;
  static constexpr u32 kManyBits = 16;
  static constexpr u32 kLargeTable = 4096;  // In cells.

  [[nodiscard]] u32 limit_of(u32 one, u32 other) const { return job_.limits[ratio_length(kIndel, one, other)]; }

  template <u32 kBits>
  HWY_NOINLINE void visit(u32 index) {
    const Bundle bundle = share_.bundles[index];
    const std::size_t first = std::size_t{index} * kSliceBits;
    members_ = job_.right.subspan(first, std::min<std::size_t>(kSliceBits, job_.right.size() - first));
    Slice all{};
    bool is_built = false;
    for (std::size_t at = 0; at < share_.left.size(); ++at) {
      const Segment left = share_.left[at];
      const Best best{keys_.data() + (at * job_.top), job_.top};
      u32 limit = limit_of(left.size, bundle.longest);
      if (job_.top != 0) {
        if (bundle.most_to_beat(best.keys[0]) < 0) continue;
        limit = static_cast<u32>(std::min<i64>(limit, bundle.most_to_beat(best.keys[0])));
      }
      if (bundle.least_cost(left.size) > (kMetric == Metric::hamming ? 0 : limit)) {
        if (job_.matrix != nullptr) {
          for (std::size_t member = 0; member < members_.size(); ++member)
            parked_costs(left)[member] = static_cast<Parked>(limit + 1);
        }
        continue;
      }
      if (job_.partners == Partners::later && bundle.last_index <= left.index) continue;
      if (!std::exchange(is_built, true)) {
        table_.build(members_);
        for (u32 member = 0; member < members_.size(); ++member) set_bit(all, member);
      }
      if (left.size * bundle.longest > kLargeTable) stop_if_asked();
      for (std::size_t member = 0; job_.matrix != nullptr && member < members_.size();
           member += kCacheLine / sizeof(Parked))
        __builtin_prefetch(parked_costs(left) + member, 1);
      RowSum<Slice, kBits> sum;
      const i64 offset = table_.walk(left, limit, sum);
      Slice kept = all;
      if (job_.matrix == nullptr) sum.keep_at_most(limit - offset, kept);
      if (has_any(kept)) report(left, best, sum, offset, kept);
    }
  }

  static HWY_INLINE bool has_any(const Slice& slice) {
    u32 any = 0;
    for (u32 word = 0; word < kSliceWords; ++word) any |= slice[word];
    return any != 0;
  }

  [[nodiscard]] Parked* parked_costs(const Segment& left) const {
    return reinterpret_cast<Parked*>(row_of(job_, left)) + (members_.data() - job_.right.data());
  }

  template <u32 kBits>
  HWY_NOINLINE void report(const Segment& left, Best best, const RowSum<Slice, kBits> sum, i64 offset,
                           const Slice kept) {
    for (u32 word = 0; word < kSliceWords; ++word) {
      if (kept[word] == 0) continue;
      u32 sums[kCellsPerWord];
      read_sums(sum, word, sums);
      const auto members = members_.subspan(std::size_t{word} * kCellsPerWord);
      if (job_.matrix != nullptr) {
        Parked* const costs = parked_costs(left) + (std::size_t{word} * kCellsPerWord);
        const u32 beyond = job_.limits.front() + 1;
        const auto park = [&](std::size_t count) HWY_ATTR {
          for (u32 bit = 0; bit < count; ++bit)
            costs[bit] = static_cast<Parked>(std::min(sums[bit] + static_cast<u32>(offset), beyond));
        };
        members.size() >= kCellsPerWord ? park(kCellsPerWord) : park(members.size());
        continue;
      }
      for (u32 bits = kept[word]; bits != 0; bits &= bits - 1) {
        const auto bit = static_cast<u32>(std::countr_zero(bits));
        keep(left, members[bit], static_cast<u32>(sums[bit] + offset), best);
      }
    }
  }

  HWY_INLINE void keep(const Segment& left, const Segment& right, u32 cost, Best best) {
    if (cost > limit_of(left.size, right.size) || !are_partners(job_.partners, left.index, right.index)) return;
    if (kMetric == Metric::hamming && left.size != right.size) return;
    if (job_.top == 0) return share_.links.push_back({left.index, right.index, cost});
    if (const u64 key = Best::key_of(cost, right.index); key < best.keys[0]) best.replace_worst(key);
  }

  Share& share_;
  const Crossing& job_;
  BundleTable<kMetric, kIsNarrow> table_;
  std::span<const Segment> members_;
  std::vector<u64> keys_;
};

template <Metric kMetric>
void cross_share(Share& share) {
  digit_count(share.codes.planes) == 1 ? Crosser<kMetric, true>(share).run() : Crosser<kMetric, false>(share).run();
}

void cross_any_share(Share& share) {
  if (share.codes.metric == Metric::edit) return cross_share<Metric::edit>(share);
  share.codes.is_indel() ? cross_share<Metric::indel>(share) : cross_share<Metric::hamming>(share);
}

bool cross_lists(const Codes& codes, const Crossing& job, unsigned threads, std::vector<Link>& links) {
  const std::vector<Bundle> bundles = bundles_of(job.right, kSliceBits);
  // Few left strings are shared by bundle, and few bundles by left string.
  const std::size_t wanted = threads == 1 ? 1 : std::size_t{threads} * tuning::kSharesPerThread;
  const std::size_t most = most_parts(job, bundles.size());
  const std::size_t blocks = std::max(divide_up(job.left.size(), tuning::kCpuLeftBlock), divide_up(wanted, most));
  const std::size_t block_size = divide_up(job.left.size(), blocks);
  const std::size_t parts = std::min(most, divide_up(wanted, blocks));
  std::atomic<std::size_t> found = 0;
  std::mutex mutex;
  for_each_part(divide_up(job.left.size(), block_size) * parts, threads, [&](std::size_t index) {
    const auto rest = job.left.subspan(index / parts * block_size);
    Share share{codes,
                job,
                bundles,
                rest.first(std::min(block_size, rest.size())),
                static_cast<u32>(index % parts),
                static_cast<u32>(parts),
                found};
    cross_any_share(share);
    const std::lock_guard lock(mutex);
    if (found <= job.capacity) links.insert(links.end(), share.links.begin(), share.links.end());
  });
  if (job.matrix != nullptr) put_in_columns(job, threads);
  return found <= job.capacity;
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
bool cpu::cross(const Codes& codes, const Crossing& job, unsigned threads, std::vector<Link>& links) {
  return WM_DISPATCH(cross_lists)(codes, job, threads, links);
}
}  // namespace warpmatch
#endif
