#include "compare/scripts.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "compare/halves.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::compare {
namespace {

// A stretch of one alignment. Its limit is its cost.
struct Part {
  Pair pair;
  u32 owner;

  [[nodiscard]] bool is_leaf() const {
    return pair.limit <= tuning::kLeafCost || pair.first.size == 0 || pair.second.size == 0;
  }
  [[nodiscard]] bool is_turned() const { return pair.first.size < pair.second.size; }
  [[nodiscard]] Pair upright() const { return is_turned() ? Pair{pair.second, pair.first, pair.limit} : pair; }
};

struct Run {
  u32 count;
  u32 owner : 24;
  u32 operation : 8;
};

static_assert(tuning::kPairsPerBatch <= 1 << 24);

// Cuts every part that is no leaf. False if there is none.
bool halve(Comparison& comparison, std::vector<Part>& parts, bool is_last) {
  std::vector<Pair> pairs;
  u64 symbols = 0;
  for (const Part& part : parts) {
    if (part.is_leaf()) continue;
    pairs.push_back(part.upright());
    symbols += part.pair.first.size + part.pair.second.size;
  }
  if (pairs.empty()) return false;
  std::vector<Meeting> meetings(pairs.size());
  const auto passes_left = is_last ? std::optional(tuning::kPassesOfHalving) : std::nullopt;
  comparison.run(comparison.prefers_gpu(estimate_sweeps(pairs), passes_left), symbols, [&](Comparer& comparer) {
    std::vector<Sweep> sweeps;
    for (const Pair& pair : pairs) add_half_sweeps(pair, sweeps);
    comparer.sweep(sweeps);
    for_each_part(pairs.size(), comparison.threads,
                  [&](std::size_t at) { meetings[at] = meet(sweeps[2 * at], sweeps[(2 * at) + 1]); });
  });

  std::vector<Part> halves;
  const Meeting* meeting = meetings.data();
  for (const Part& part : parts) {
    if (part.is_leaf()) {
      halves.push_back(part);
      continue;
    }
    const auto& [first, second, cost] = part.pair;
    const u32 in_first = part.is_turned() ? meeting->column : first.size / 2;
    const u32 in_second = part.is_turned() ? second.size / 2 : meeting->column;
    halves.push_back({{{first.begin, in_first, 0}, {second.begin, in_second, 0}, meeting->cost_before}, part.owner});
    halves.push_back({{{first.begin + in_first, first.size - in_first, 0},
                       {second.begin + in_second, second.size - in_second, 0},
                       meeting->cost_after},
                      part.owner});
    ++meeting;
  }
  parts = std::move(halves);
  return true;
}

class Tracer {
 public:
  explicit Tracer(const Codes& codes) : codes_(codes) {}

  // Appends its runs, from the last to the first.
  void trace(const Part& part) {
    owner_ = part.owner;
    const auto& [first, second, cost] = part.pair;
    if (cost == 0) return add('=', first.size);
    if (first.size == 0 || second.size == 0) return add(first.size == 0 ? 'D' : 'I', cost);
    if (codes_.metric != Metric::hamming) return walk_back(part.pair);
    for (u32 at = first.size; at-- > 0;)
      add(codes_.at(first.begin + at) == codes_.at(second.begin + at) ? '=' : 'X', 1);
  }

  std::vector<Run> runs;

 private:
  void add(char operation, u32 count) {
    if (count == 0) return;
    if (runs.empty() || runs.back().owner != owner_ || runs.back().operation != static_cast<u8>(operation))
      runs.push_back({0, owner_ & 0xFFFFFF, static_cast<u8>(operation)});
    runs.back().count += count;
  }

  // Takes the first of =, X, D and I that stays optimal.
  void walk_back(const Pair& pair) {
    wavefronts_.follow(codes_, {pair, pair.limit + 1, pair.limit}, true);
    auto row = static_cast<int>(pair.first.size);
    auto column = static_cast<int>(pair.second.size);
    for (u32 cost = pair.limit; cost-- > 0;) {
      const int end = row;
      while (row > 0 && column > 0 &&
             codes_.at(pair.first.begin + static_cast<u32>(row) - 1) ==
                 codes_.at(pair.second.begin + static_cast<u32>(column) - 1)) {
        --row;
        --column;
      }
      add('=', static_cast<u32>(end - row));
      const int* const reached = wavefronts_.rows_of(cost) + (column - row);
      const char operation = !codes_.is_indel() && row > 0 && column > 0 && reached[0] >= row - 1 ? 'X'
                             : column > 0 && reached[-1] >= row                                   ? 'D'
                                                                                                  : 'I';
      add(operation, 1);
      row -= operation != 'D' ? 1 : 0;
      column -= operation != 'I' ? 1 : 0;
    }
    add('=', static_cast<u32>(row));
  }

  const Codes& codes_;
  cpu::Wavefronts wavefronts_;
  u32 owner_ = 0;
};

}  // namespace

void write_cigars(Comparison& comparison, std::span<const Pair> pairs, std::span<EditScript> scripts, bool is_last) {
  std::vector<Part> parts;
  for (u32 index = 0; index < pairs.size(); ++index) {
    const Pair& pair = pairs[index];
    if (scripts[index].cost <= pair.limit) parts.push_back({{pair.first, pair.second, scripts[index].cost}, index});
  }
  while (comparison.codes().metric != Metric::hamming && halve(comparison, parts, is_last))
    comparison.explain("alignments: halved until their parts are cheap to trace");
  if (parts.empty()) return;

  const std::size_t share = divide_up(parts.size(), comparison.threads * tuning::kSharesPerThread);
  std::vector<std::vector<Run>> runs(divide_up(parts.size(), share));
  for_each_part(runs.size(), comparison.threads, [&](std::size_t index) {
    Tracer tracer(comparison.codes());
    for (std::size_t at = std::min(parts.size(), (index + 1) * share); at-- > index * share;) tracer.trace(parts[at]);
    runs[index].assign(tracer.runs.rbegin(), tracer.runs.rend());
  });
  Run open{};
  const auto close = [&] {
    if (open.count > 0)
      scripts[open.owner].cigar.append(std::to_string(open.count)) += static_cast<char>(open.operation);
  };
  for (const std::vector<Run>& some : runs) {
    for (const Run run : some) {
      const bool goes_on = run.owner == open.owner && run.operation == open.operation;
      if (!goes_on) close();
      open = {run.count + (goes_on ? open.count : 0), run.owner, run.operation};
    }
  }
  close();
}

}  // namespace warpmatch::compare
