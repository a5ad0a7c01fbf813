#include "compare/all_pairs.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "compare/pair_costs.hpp"
#include "compare/sample.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch::compare {
namespace {

// In the order of size and then of index: by counting, for all but the long.
std::vector<Segment> sorted_by_size(std::span<const Segment> strings, u32 shortest, u32 longest) {
  constexpr u32 kLong = tuning::kShortPair + 1;
  const auto is_taken = [&](const Segment& text) { return text.size >= shortest && text.size <= longest; };
  std::vector<std::size_t> starts(kLong + 2);
  for (const Segment& text : strings) starts[std::min(text.size, kLong) + 1] += is_taken(text) ? 1 : 0;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Segment> sorted(starts.back());
  const auto long_ones = std::span(sorted).subspan(starts[kLong]);
  for (const Segment& text : strings) {
    if (is_taken(text)) sorted[starts[std::min(text.size, kLong)]++] = text;
  }
  std::ranges::sort(long_ones, {}, [](const Segment& text) { return std::pair(text.size, text.index); });
  return sorted;
}

bool fill_a_gpu(std::span<const Segment> left, std::span<const Segment> right) {
  const auto up_to = [](std::span<const Segment> list, u32 size) {
    return static_cast<double>(std::ranges::count_if(list, [=](const Segment& text) { return text.size <= size; }));
  };
  const auto pairs_up_to = [&](u32 size) { return up_to(left, size) * up_to(right, size); };
  return left.size() >= tuning::kLeastLongGpuLefts &&
         pairs_up_to(tuning::kLongestDense) - pairs_up_to(tuning::kShortPair) >= tuning::kLeastLongGpuPairs;
}

}  // namespace

std::vector<Link> links_of(Comparison& comparison, std::span<Pair> pairs, bool keeps_all) {
  std::vector<Link> links(pairs.size());
  std::ranges::transform(pairs, links.begin(),
                         [](const Pair& pair) { return Link{pair.first.index, pair.second.index, pair.limit}; });
  const std::vector<u32> costs = costs_of(comparison, pairs);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < costs.size(); ++at) {
    if (keeps_all || costs[at] <= links[at].cost) links[kept++] = {links[at].left, links[at].right, costs[at]};
  }
  links.resize(kept);
  return links;
}

AllPairs::AllPairs(Comparison& comparison, const Allowance& allowance, Partners partners, bool is_matrix)
    : comparison_(comparison),
      allowance_(allowance),
      partners_(partners),
      is_matrix_(is_matrix),
      right_(sorted_by_size(comparison.right(), is_matrix ? 0 : 1, kNoLimit)) {
  estimate_work();
}

void AllPairs::choose_dense() {
  const bool is_forced = comparison_.engine == Engine::dense;
  longest_dense_ =
      is_forced || !on_gpu_ || fill_a_gpu(comparison_.left(), right_) ? tuning::kLongestDense : tuning::kShortPair;
  // Each thread of a CPU has a table of matching rows. Together they leave most of the memory.
  const u32 planes = comparison_.codes().planes;
  const u64 bytes_per_row = u64{4} * kCacheLine * comparison_.threads * (digit_count(planes) << digit_bits(planes));
  if (!on_gpu_ && !comparison_.budget.allows(bytes_per_row * longest_dense_))
    longest_dense_ = static_cast<u32>(comparison_.budget.limit() / bytes_per_row);
  dense_count_ =
      static_cast<std::size_t>(std::ranges::upper_bound(right_, longest_dense_, {}, &Segment::size) - right_.begin());
  if (!on_gpu_ && !is_forced) leave_out_stragglers();
}

void AllPairs::estimate_work() {
  constexpr double kCpuTile = 4;
  constexpr double kGpuTile = 32;
  constexpr double kColumnsPerSum = 2;
  const Sample sample(comparison_.left());
  const bool is_hamming = allowance_.metric == Metric::hamming;
  for (const Segment& left : sample.strings) {
    const std::span<const Segment> partners = allowance_.among<Segment>(right_, left.size);
    const std::size_t right_step = divide_up(partners.size(), tuning::kSampledRights);
    const double weight = sample.weight * static_cast<double>(right_step) / (partners_ == Partners::later ? 2 : 1);
    for (std::size_t other = right_step / 2; other < partners.size(); other += right_step) {
      const double rows = weight * partners[other].size;
      const double limit = allowance_.of(left.size, partners[other].size);
      const double columns = is_hamming ? 1 : left.size;
      estimate_.core_seconds += rows * (std::min(columns, limit + kCpuTile) + kColumnsPerSum) * tuning::kCpuDenseCell;
      estimate_.gpu_seconds += rows * (std::min(columns, limit + kGpuTile) + kColumnsPerSum) * tuning::kGpuDenseCell;
    }
  }
}

// A vector takes as long as its longest string, so a few that are far longer than the rest are listed instead.
void AllPairs::leave_out_stragglers() {
  const std::span<const Segment> left = comparison_.left();
  const double mean_left = 1 + (static_cast<double>(left.back().begin + left.back().size - left.front().begin) /
                                static_cast<double>(left.size()));
  const std::size_t width = cpu::tables_at_once();
  const auto bundle_seconds = [&](std::size_t count) {
    return count == 0 ? 0 : right_[count - 1].size * mean_left * tuning::kCpuDenseCell * static_cast<double>(width);
  };
  double listed_seconds = 0;
  double least = bundle_seconds(dense_count_);
  for (std::size_t count = dense_count_, fewest = subtract_to_zero(count, width); count-- > fewest;) {
    listed_seconds += tuning::kPair + (right_[count].size * mean_left * tuning::kCpuTableCell);
    if (listed_seconds + bundle_seconds(count) >= least) continue;
    least = listed_seconds + bundle_seconds(count);
    dense_count_ = count;
  }
}

std::size_t AllPairs::prepare() {
  on_gpu_ = comparison_.prefers_gpu(estimate_);
  if (comparison_.engine != Engine::pairs) choose_dense();
  const std::size_t left_count = comparison_.left().size();
  if (dense_count_ > 0) {
    const u32 longest_left = std::min(longest_dense_, std::ranges::max(comparison_.left(), {}, &Segment::size).size);
    limits_.resize(ratio_length(allowance_.metric == Metric::indel, longest_left, right_[dense_count_ - 1].size) + 1);
    for (u32 length = 0; length < limits_.size(); ++length) limits_[length] = allowance_.of_length(length);
  }
  const double seconds = comparison_.seconds_for(estimate_, on_gpu_);
  if (comparison_.explains())
    comparison_.explain(
        formatted("all pairs: {} right strings in bundles and {} one by one, by size; expected to take {:.2g} s",
                  dense_count_, right_.size() - dense_count_, seconds));
  if (comparison_.options.overrides.chunk_size != 0)
    return std::min(left_count, comparison_.options.overrides.chunk_size);
  const auto batches =
      static_cast<std::size_t>(1 + std::min(seconds / tuning::kBatchSeconds, static_cast<double>(left_count)));
  return std::max(divide_up(left_count, batches), dense_count_ == right_.size() ? tuning::kLeastBatch : 1);
}

bool AllPairs::cross(Rows rows, Crossing job, std::vector<Link>& links) {
  if (dense_count_ == 0) return true;
  job.right = std::span(right_).first(dense_count_);
  job.limits = limits_;
  job.partners = partners_;
  const u32 share = divide_up(rows.count, comparison_.slots(on_gpu_));
  std::vector<std::vector<Link>> found(divide_up(rows.count, share));
  std::atomic<bool> fits = true;
  for_each_part(found.size(), static_cast<unsigned>(found.size()), [&](std::size_t slot) {
    const u32 skipped = static_cast<u32>(slot) * share;
    Crossing part = job;
    part.first_row = rows.first + skipped;
    part.rows = std::min(share, rows.count - skipped);
    if (job.matrix != nullptr) part.matrix += skipped * job.row_size;
    const std::vector<Segment> left =
        sorted_by_size(comparison_.left().subspan(part.first_row, part.rows), is_matrix_ ? 0 : 1, longest_dense_);
    if (left.empty()) return;
    part.left = left;
    u64 symbols = 0;
    for (const Segment& text : left) symbols += text.size;
    const auto work = [&](Comparer& comparer) {
      found[slot].clear();
      if (!comparer.cross(part, found[slot])) fits = false;
    };
    comparison_.run(on_gpu_, symbols, work, static_cast<unsigned>(slot));
  });
  for (const std::vector<Link>& some : found) links.insert(links.end(), some.begin(), some.end());
  return fits;
}

bool AllPairs::has_listed_pairs(Rows rows) const {
  return dense_count_ < right_.size() ||
         !std::ranges::all_of(
             comparison_.left().subspan(rows.first, rows.count), [&](const Segment& text) { return is_dense(text); });
}

bool AllPairs::list(Rows rows, const std::function<bool(std::span<const Link>)>& take) {
  const std::size_t batch = pairs_per_batch(comparison_);
  std::vector<Pair> pairs;
  const auto flush = [&] {
    const std::vector<Link> links = links_of(comparison_, pairs, is_matrix_);
    pairs.clear();
    return take(links);
  };
  for (const Segment& left : comparison_.left().subspan(rows.first, rows.count)) {
    if (left.size == 0 && !is_matrix_) continue;
    const auto listed = std::span<const Segment>(right_).subspan(is_dense(left) ? dense_count_ : 0);
    for (const Segment& right : is_matrix_ ? listed : allowance_.among(listed, left.size)) {
      if (!are_partners(partners_, left.index, right.index)) continue;
      pairs.push_back({left, right, allowance_.of(left.size, right.size)});
      if (pairs.size() == batch && !flush()) return false;
    }
  }
  return pairs.empty() || flush();
}

}  // namespace warpmatch::compare
