#include "compare/long_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compare/halves.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch::compare {
namespace {

// A pair whose cost is not known yet.
struct Open {
  u32 index;
  Pair pair;  // Its limit falls to any cost that a path is known to have.
  u32 band;   // The limit to try next.
  double expected = 0;

  [[nodiscard]] u32 gap() const { return pair.first.size - pair.second.size; }

  // After `tried` was too little, and was expected to need about `predicted`.
  void widen(u32 tried, double predicted, double least) {
    expected = predicted;
    const double slack = std::max(1.0, static_cast<double>(tried) - gap());
    double wanted = (std::min<double>(predicted * tuning::kBandMargin, pair.limit) - gap());
    // The step before the last should be the longest, since the bands that fail are wasted.
    while (wanted > std::max(slack * tuning::kMostBandGrowth, least)) wanted /= tuning::kMostBandGrowth;
    wanted = std::max({wanted, slack * tuning::kLeastBandGrowth, 1.0 + tried - gap()});
    band = static_cast<u32>(std::min<double>(std::ceil(wanted) + gap(), pair.limit));
  }
};

class Ladder {
 public:
  Ladder(Comparison& comparison, std::span<u32> costs, std::vector<Open> open)
      : comparison_(comparison),
        costs_(costs),
        open_(std::move(open)),
        is_automatic_(comparison.engine != Engine::band && comparison.engine != Engine::table) {}

  std::vector<u32> climb() {
    if (is_automatic_) follow_diagonals();
    std::vector<u32> for_tables;
    // Few enough are swept at once for their edges to fit.
    const u64 most_symbols = std::min<u64>(tuning::kSweptSymbols, comparison_.budget.limit() / 4);
    std::vector<Open> waiting = std::exchange(open_, {});
    std::optional<bool> on_gpu;  // Each question counts towards a GPU's start, so none is asked twice.
    if (is_automatic_ && !waiting.empty()) on_gpu = comparison_.prefers_gpu(estimate_of(waiting));
    if (on_gpu == false) for_tables = take_medium(waiting);
    while (!waiting.empty() || !open_.empty()) {
      for (u64 held = symbols(); !waiting.empty() && (open_.empty() || held < most_symbols); waiting.pop_back())
        held += open_.emplace_back(waiting.back()).pair.first.size * u64{2};
      if (!on_gpu) on_gpu = comparison_.prefers_gpu(estimate_of(open_));
      comparison_.run(*on_gpu, symbols(), [&](Comparer& comparer) { sweep_bands(comparer); });
      on_gpu.reset();
    }
    return for_tables;
  }

 private:
  [[nodiscard]] u64 symbols() const {
    u64 sum = 0;
    for (const Open& each : open_) sum += each.pair.first.size + each.pair.second.size;
    return sum;
  }

  static Estimate estimate_of(std::span<const Open> open) {
    std::vector<Pair> pairs;
    pairs.reserve(open.size());
    for (const Open& each : open) pairs.push_back({each.pair.first, each.pair.second, each.band});
    return estimate_sweeps(pairs);
  }

  // Most of a strip would be wasted on them.
  static std::vector<u32> take_medium(std::vector<Open>& open) {
    const auto is_medium = [](const Open& each) { return each.pair.first.size <= tuning::kMediumPair; };
    std::vector<u32> indices;
    for (const Open& each : open) {
      if (is_medium(each)) indices.push_back(each.index);
    }
    if (indices.size() < tuning::kManyMediumPairs) return {};
    std::erase_if(open, is_medium);
    return indices;
  }

  // A GPU's band does not narrow, and so fails only at its end; but it can be wider for little.
  [[nodiscard]] u32 gpu_band(const Open& each) const {
    const double most = std::max<double>(tuning::kLeastCpuBand, tuning::kGpuBand / static_cast<double>(open_.size()));
    const double free =
        std::min<double>(most / 4, static_cast<double>(each.pair.first.size) / tuning::kGpuRowsPerFreeBand);
    const double wanted = each.gap() + std::clamp((each.expected * tuning::kGpuBandMargin) - each.gap(), free, most);
    return std::max(each.band, static_cast<u32>(std::min<double>(wanted, each.pair.limit)));
  }

  [[nodiscard]] Attempt attempt_for(const Open& each, bool is_gpu) const {
    const Pair& pair = each.pair;
    if (comparison_.engine == Engine::diagonals) return {pair, pair.limit, pair.limit};
    const u32 rows = pair.first.size;
    const u32 most =
        tuning::kLeastDiagonalCost +
        (is_gpu ? std::min(rows / tuning::kGpuRowsPerDiagonalStep, tuning::kGpuMostDiagonalCost)
                : static_cast<u32>(std::sqrt(static_cast<double>(rows) * tuning::kCpuDiagonalCellsPerRow)));
    if (each.gap() > most) return {pair, 0, 0};
    return {pair,
            std::max(tuning::kLeastDiagonalCost, most / (is_gpu ? tuning::kGpuCostPerTrial : tuning::kCpuCostPerTrial)),
            most};
  }

  void follow_diagonals() {
    std::vector<Attempt> attempts(open_.size());
    std::vector<Reach> reaches(open_.size());
    comparison_.run(comparison_.prefers_gpu({}), symbols(), [&](Comparer& comparer) {
      std::ranges::transform(open_, attempts.begin(),
                             [&](const Open& each) { return attempt_for(each, comparer.is_gpu()); });
      comparer.follow_diagonals(attempts, reaches);
    });
    comparison_.explain("long pairs: diagonal transition, while that is faster than a band");
    std::vector<Open> still_open;
    for (std::size_t at = 0; at < open_.size(); ++at) {
      Open each = open_[at];
      const auto [cost, row] = reaches[at];
      costs_[each.index] = row == Reach::kEnd ? cost : cost + 1;
      if (row == Reach::kEnd || cost == each.pair.limit) continue;
      each.widen(cost, static_cast<double>(cost) * each.pair.first.size / std::max(row, 1U), tuning::kLeastCpuBand);
      still_open.push_back(each);
    }
    open_ = std::move(still_open);
  }

  // A GPU's time is the length of its chain, which meeting in the middle halves. A CPU's band would narrow less.
  void sweep_bands(Comparer& comparer) {
    const bool may_halve = comparer.is_gpu() && open_.size() <= tuning::kGpuMostHalvedPairs;
    std::vector<Sweep> sweeps;
    std::vector<std::size_t> firsts;
    for (const Open& each : open_) {
      const Pair pair{each.pair.first, each.pair.second,
                      comparer.is_gpu() && is_automatic_ ? gpu_band(each) : each.band};
      firsts.push_back(sweeps.size());
      const bool is_halved = may_halve && pair.first.size > tuning::kGpuLeastHalvedRows;
      is_halved ? add_half_sweeps(pair, sweeps) : sweeps.push_back(whole_sweep(pair));
    }
    firsts.push_back(sweeps.size());
    comparer.sweep(sweeps);
    if (comparison_.explains())
      comparison_.explain(open_.size() == 1 ? formatted("band: for a distance of up to {}", sweeps.front().limit)
                                            : "band: widened until it holds each distance");

    std::vector<Open> still_open;
    for (std::size_t at = 0; at < open_.size(); ++at) {
      Open each = open_[at];
      if (!settle(each, std::span(sweeps).subspan(firsts[at], firsts[at + 1] - firsts[at]))) still_open.push_back(each);
    }
    open_ = std::move(still_open);
  }

  bool settle(Open& each, std::span<const Sweep> sweeps) {
    const Sweep& sweep = sweeps.front();
    u32& cost = costs_[each.index] = sweep.limit + 1;
    double predicted = 0;
    if (sweep.dead_row) {
      predicted = each.gap() +
                  (static_cast<double>(sweep.limit - each.gap()) * sweep.rows.size / std::max(*sweep.dead_row, 1U));
    } else {
      const Meeting meeting = sweeps.size() == 2 ? meet(sweep, sweeps.back()) : Meeting{0, last_cost(sweep), 0};
      predicted = cost = meeting.cost_before + meeting.cost_after;
    }
    if (cost <= sweep.limit || sweep.limit == each.pair.limit) return true;
    if (!sweep.dead_row) each.pair.limit = std::min(each.pair.limit, cost);
    each.widen(sweep.limit, predicted, is_automatic_ ? tuning::kLeastCpuBand : 0);
    return false;
  }

  Comparison& comparison_;
  std::span<u32> costs_;
  std::vector<Open> open_;
  const bool is_automatic_;
};

}  // namespace

std::vector<u32> solve_long_pairs(Comparison& comparison, std::span<const Pair> pairs, std::span<const u32> chosen,
                                  std::span<u32> costs) {
  if (chosen.empty()) return {};
  std::vector<Open> open;
  open.reserve(chosen.size());
  for (const u32 index : chosen) {
    const Pair& pair = pairs[index];
    open.push_back({index, pair, comparison.engine == Engine::table ? pair.limit : pair.first.size - pair.second.size});
  }
  return Ladder(comparison, costs, std::move(open)).climb();
}

}  // namespace warpmatch::compare
