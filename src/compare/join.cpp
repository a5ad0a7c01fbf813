// Joins, a batch of left strings at a time. A batch that finds too much is halved and done again.
#include <algorithm>
#include <limits>
#include <numeric>

#include "base/parallel.hpp"
#include "compare/all_pairs.hpp"
#include "compare/pair_costs.hpp"
#include "compare/piece_index.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch {
namespace compare {
namespace {

void check(const JoinOptions& options) {
  if (!options.compare.max_errors && !options.min_ratio && !options.top)
    fail(ErrorKind::request, "a join needs at least one of -k, --min-ratio and --top");
  if (const auto& ratio = options.min_ratio;
      ratio && (ratio->denominator == 0 || ratio->numerator > ratio->denominator))
    fail(ErrorKind::request, "the least ratio must be from 0 to 1, not {}/{}", ratio->numerator, ratio->denominator);
  if (options.top == 0U) fail(ErrorKind::request, "--top must be at least 1");
}

class Joiner {
 public:
  Joiner(const Strings& left, const std::optional<Strings>& right, const JoinOptions& options)
      : comparison_(left, right ? &*right : nullptr, options.compare),
        allowance_{options.compare.metric, comparison_.limit(), options.min_ratio},
        partners_(right         ? Partners::all
                  : options.top ? Partners::others
                                : Partners::later),
        top_(static_cast<u32>(std::min<std::size_t>(options.top.value_or(0), comparison_.right().size()))),
        is_filtered_(options.compare.max_errors || options.min_ratio) {}

  [[nodiscard]] const MemoryBudget& budget() const { return comparison_.budget; }

  // What the result is sure to hold.
  [[nodiscard]] u64 least_links() const {
    if (is_filtered_ || allowance_.metric == Metric::hamming) return 0;
    const auto filled = [](std::span<const Segment> list) {
      return list.size() - static_cast<u64>(std::ranges::count(list, 0U, &Segment::size));
    };
    return filled(comparison_.left()) *
           std::min<u64>(top_, subtract_to_zero(filled(comparison_.right()), partners_ == Partners::all ? 0 : 1));
  }

  // The next batch is found while the sink has this one.
  void run(const std::function<bool(const Links&)>& sink) {
    const std::size_t total = comparison_.left().size();
    if (total > 0) batch_ = most_batch_ = prepare();
    for (std::optional<Links> ready = next_batch(); ready;) {
      const u32 done = done_;
      std::optional<Links> next;
      std::exception_ptr error;
      TaskGroup finder;
      const bool overlaps = comparison_.threads > 1 && done < total && finder.spawn([&] {
        try {
          next = next_batch();
        } catch (...) {
          error = std::current_exception();
        }
      });
      if (!sink(*ready)) break;
      comparison_.report_progress(done);
      finder.wait();
      if (error) std::rethrow_exception(error);
      ready = overlaps ? std::move(next) : next_batch();
    }
    comparison_.finish();
  }

 private:
  std::optional<Links> next_batch() {
    while (done_ < comparison_.left().size()) {
      const Rows rows{done_, static_cast<u32>(std::min(batch_, comparison_.left().size() - done_))};
      // One left string is never too many.
      capacity_ = rows.count == 1 ? std::max(usual_capacity_, comparison_.right().size()) : usual_capacity_;
      links_.clear();
      if (index_ ? find_by_pieces(rows) : find_among_all(rows)) {
        if ((index_ ? candidates_ : links_.size()) < capacity_ / 4) batch_ = std::min(2 * batch_, most_batch_);
        done_ += rows.count;
        return arranged(rows);
      }
      batch_ = divide_up(rows.count, 2);
    }
    return std::nullopt;
  }

  // Where a filter may pass far fewer than `top`, all that it passes are collected and then cut.
  [[nodiscard]] u32 heap_size() const {
    return !is_filtered_ || top_ <= tuning::kFewKept || top_ * tuning::kRightsPerHeapSlot <= comparison_.right().size()
               ? top_
               : 0;
  }

  // Returns the most left strings of a batch.
  std::size_t prepare() {
    const Overrides& overrides = comparison_.options.overrides;
    all_pairs_ = std::make_unique<AllPairs>(comparison_, allowance_, partners_, false);
    if (is_filtered_ && (comparison_.engine == Engine::automatic || comparison_.engine == Engine::pieces)) {
      const double seconds = comparison_.least_seconds_for(all_pairs_->estimate()) * comparison_.threads;
      index_ = PieceIndex::if_faster(
          comparison_, allowance_, partners_,
          comparison_.engine == Engine::pieces ? std::numeric_limits<double>::infinity() : seconds);
    }
    if (comparison_.engine == Engine::pieces && !index_)
      fail(ErrorKind::request, "the engine pieces needs -k or --min-ratio, and memory for its index");
    constexpr std::size_t kBytesPerLink = 128;  // With its copies, and leaving most of the memory.
    usual_capacity_ = index_ ? pairs_per_batch(comparison_) : tuning::kLinksPerBatch;
    if (!budget().allows(usual_capacity_ * kBytesPerLink)) usual_capacity_ = 1 + (budget().limit() / kBytesPerLink);
    if (overrides.hit_buffer != 0) usual_capacity_ = std::min(usual_capacity_, overrides.hit_buffer);
    if (index_)
      return overrides.chunk_size != 0 ? std::min(overrides.chunk_size, comparison_.left().size())
                                       : tuning::kIndexedBatch;
    return std::min(all_pairs_->prepare(), std::max<std::size_t>(1, usual_capacity_ / std::max(heap_size(), 1U)));
  }

  bool find_by_pieces(Rows rows) {
    const auto left = comparison_.left().subspan(rows.first, rows.count);
    std::vector<std::vector<Pair>> found(divide_up(left.size(), tuning::kLeftsPerPart));
    std::atomic<std::size_t> count = 0;
    for_each_part(found.size(), comparison_.threads, [&](std::size_t part) {
      PieceIndex::Scratch scratch;
      std::vector<Pair> pairs;
      for (std::size_t at = part * tuning::kLeftsPerPart;
           at < std::min(left.size(), (part + 1) * tuning::kLeftsPerPart) && count <= capacity_; ++at) {
        const std::size_t before = pairs.size();
        index_->add_candidates(left[at], scratch, pairs);
        if (pairs.size() > before) count += pairs.size() - before;
      }
      found[part] = std::move(pairs);
    });
    if ((candidates_ = count) > capacity_) return false;
    HugeVector<Pair> pairs(candidates_);
    auto end = pairs.begin();
    for (const std::vector<Pair>& some : found) end = std::ranges::copy(some, end).out;
    links_ = links_of(comparison_, pairs, false);
    return true;
  }

  bool find_among_all(Rows rows) {
    if (!all_pairs_->cross(rows, {.left = {}, .right = {}, .limits = {}, .top = heap_size(), .capacity = capacity_},
                           links_))
      return false;
    return all_pairs_->list(rows, [&](std::span<const Link> more) {
      links_.insert(links_.end(), more.begin(), more.end());
      if (top_ == 0) return links_.size() <= capacity_;
      if (links_.size() > 2 * capacity_) keep_only_best(rows);
      return true;
    });
  }

  void keep_only_best(Rows rows) {
    const Links best = arranged(rows);
    links_.clear();
    for (u32 row = 0; row < rows.count; ++row) {
      for (auto at = static_cast<std::size_t>(best.offsets[row]); std::cmp_less(at, best.offsets[row + 1]); ++at)
        links_.push_back({rows.first + row, best.right[at], best.cost[at]});
    }
  }

  [[nodiscard]] Links arranged(Rows rows) const {
    std::vector<std::size_t> starts(std::size_t{rows.count} + 2);
    for (const Link& link : links_) ++starts[link.left - rows.first + std::size_t{2}];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    HugeVector<u64> keys(links_.size());
    for (const Link& link : links_)
      keys[starts[link.left - rows.first + std::size_t{1}]++] = Best::key_of(link.cost, link.right);

    Links result{.first_left = rows.first, .right = {}, .cost = {}};
    for (std::size_t row = 0; row < rows.count; ++row) {
      const std::size_t count = starts[row + 1] - starts[row];
      result.offsets.push_back(result.offsets.back() +
                               static_cast<std::int64_t>(top_ == 0 ? count : std::min<std::size_t>(count, top_)));
    }
    result.right.resize(static_cast<std::size_t>(result.offsets.back()));
    result.cost.resize(result.right.size());
    const unsigned threads = links_.size() < tuning::kLeastLinksForThreads ? 1 : comparison_.threads;
    for_each_part(divide_up(rows.count, tuning::kLeftsPerPart), threads, [&](std::size_t part) {
      for (std::size_t row = part * tuning::kLeftsPerPart;
           row < std::min<std::size_t>(rows.count, (part + 1) * tuning::kLeftsPerPart); ++row) {
        u64* key = keys.data() + starts[row];
        std::sort(key, keys.data() + starts[row + 1]);
        for (auto at = static_cast<std::size_t>(result.offsets[row]); std::cmp_less(at, result.offsets[row + 1]);
             ++at, ++key) {
          result.right[at] = static_cast<u32>(*key);
          result.cost[at] = static_cast<u32>(*key >> 32);
        }
      }
    });
    return result;
  }

  Comparison comparison_;
  const Allowance allowance_;
  const Partners partners_;
  const u32 top_;  // 0: all.
  const bool is_filtered_;
  std::unique_ptr<AllPairs> all_pairs_;
  std::unique_ptr<PieceIndex> index_;
  u32 done_ = 0;
  std::size_t batch_ = 0;
  std::size_t most_batch_ = 0;
  std::size_t usual_capacity_ = 0;
  std::size_t capacity_ = 0;
  std::size_t candidates_ = 0;  // Of the last batch.
  std::vector<Link> links_;
};

}  // namespace
}  // namespace compare

void join(const Strings& left, const std::optional<Strings>& right, const JoinOptions& options,
          const std::function<bool(const Links&)>& sink) {
  compare::check(options);
  compare::Joiner(left, right, options).run(sink);
}

Links join(const Strings& left, const std::optional<Strings>& right, const JoinOptions& options) {
  constexpr u64 kBytesPerLink = 4 * sizeof(u32);  // Vectors may have as much again to spare.
  constexpr std::string_view kPurpose = "the result of this join, unless it is taken in batches,";
  compare::check(options);
  compare::Joiner joiner(left, right, options);
  joiner.budget().require(std::min(joiner.least_links(), ~u64{0} / kBytesPerLink) * kBytesPerLink, kPurpose);
  Links all;
  joiner.run([&](const Links& batch) {
    joiner.budget().require((all.right.size() + batch.right.size()) * kBytesPerLink, kPurpose);
    for (const std::int64_t offset : std::span(batch.offsets).subspan(1))
      all.offsets.push_back(offset + std::ssize(all.right));
    all.right.insert(all.right.end(), batch.right.begin(), batch.right.end());
    all.cost.insert(all.cost.end(), batch.cost.begin(), batch.cost.end());
    return true;
  });
  return all;
}

}  // namespace warpmatch
