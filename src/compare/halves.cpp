#include "compare/halves.hpp"

#include <algorithm>
#include <bit>

#include "plan/compare_tuning.hpp"

namespace warpmatch::compare {
namespace {

class EdgeCosts {
 public:
  explicit EdgeCosts(const Sweep& sweep) : sweep_(sweep), before_(sweep.edge.size() + 1) {
    before_[0] = sweep.rows.size + sweep.pad;
    for (std::size_t word = 0; word < sweep.edge.size(); ++word) before_[word + 1] = after(word, ~0U);
  }

  [[nodiscard]] u32 at(u32 column) const {
    const u32 place = column + sweep_.pad;
    const u32 word = place / kCellsPerWord;
    return place % kCellsPerWord == 0 ? before_[word] : after(word, (1U << (place % kCellsPerWord)) - 1);
  }

 private:
  [[nodiscard]] u32 after(std::size_t word, u32 columns) const {
    const Steps<u32> steps = sweep_.edge[word];
    return before_[word] + static_cast<u32>(std::popcount(steps.plus & columns) - std::popcount(steps.minus & columns));
  }

  const Sweep& sweep_;
  std::vector<u32> before_;
};

}  // namespace

Sweep whole_sweep(const Pair& pair) {
  return {.rows = pair.first,
          .columns = pair.second,
          .last_diagonal = i64{pair.second.size} - pair.first.size,
          .limit = pair.limit};
}

void add_half_sweeps(const Pair& pair, std::vector<Sweep>& sweeps) {
  const u32 middle = pair.first.size / 2;
  for (const bool is_reversed : {false, true}) {
    Sweep& half = sweeps.emplace_back(whole_sweep(pair));
    half.is_reversed = is_reversed;
    half.rows.begin += is_reversed ? middle : 0;
    half.rows.size = is_reversed ? pair.first.size - middle : middle;
  }
}

Estimate estimate_sweeps(std::span<const Pair> pairs) {
  double cells = 0;
  u32 longest = 0;
  for (const Pair& pair : pairs) {
    cells += static_cast<double>(pair.first.size + tuning::kShortPair) *
             (std::min(pair.limit, pair.second.size) + tuning::kLeastCpuBand);
    longest = std::max(longest, pair.first.size);
  }
  // A CPU's band narrows as it goes.
  return {cells / 2 * tuning::kCpuSweepCell, std::max(cells * tuning::kGpuSweepCell, longest * tuning::kGpuSweepRow)};
}

u32 last_cost(const Sweep& sweep) { return EdgeCosts(sweep).at(sweep.columns.size); }

Meeting meet(const Sweep& forward, const Sweep& backward) {
  const EdgeCosts before(forward);
  const EdgeCosts after(backward);
  const u32 width = forward.columns.size;
  const Band band = band_within(forward.limit, {forward.last_diagonal, forward.last_diagonal});
  const Range columns = columns_in(band, forward.rows.size, forward.rows.size, width);
  const auto through = [&](u32 column) { return u64{before.at(column)} + after.at(width - column); };

  // The sum changes by at most two a column, so a bound from a coarse pass lets the exact one leap.
  constexpr u32 kCoarseStep = 256;
  u64 bound = ~u64{0};
  for (u32 column = columns.from; column <= columns.to; column += kCoarseStep)
    bound = std::min(bound, through(column) + 1);
  u32 best = columns.from;
  for (u32 column = columns.from; column <= columns.to;) {
    const u64 cost = through(column);
    if (cost < bound) {
      bound = cost;
      best = column;
    }
    column += 1 + static_cast<u32>((cost - bound) / 2);
  }
  return {best, before.at(best), after.at(width - best)};
}

}  // namespace warpmatch::compare
