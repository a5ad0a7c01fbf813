// Common ends are trimmed. Then short pairs have their tables filled, many at once, and long ones go to long_pairs.hpp.
#include "compare/pair_costs.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "compare/long_pairs.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch::compare {
namespace {

constexpr u32 kUnknown = ~0U;

u32 common_suffix(const Codes& codes, const Pair& pair) {
  const u8* const one = codes.of(pair.first) + (std::size_t{pair.first.size} << codes.shift());
  const u8* const other = codes.of(pair.second) + (std::size_t{pair.second.size} << codes.shift());
  const std::size_t most = std::size_t{pair.second.size} << codes.shift();
  std::size_t bytes = 0;
  while (bytes + kWordBytes <= most && load_word(one - bytes - kWordBytes) == load_word(other - bytes - kWordBytes))
    bytes += kWordBytes;
  while (bytes < most && *(one - bytes - 1) == *(other - bytes - 1)) ++bytes;
  return static_cast<u32>(bytes >> codes.shift());
}

// Puts the longer string first and trims both. Returns the cost, if it is plain from what is left.
u32 simplify(const Codes& codes, Pair& pair) {
  if (pair.first.size < pair.second.size) std::swap(pair.first, pair.second);
  const u32 gap = pair.first.size - pair.second.size;
  if (gap > pair.limit) return pair.limit + 1;
  const u32 prefix = cpu::common_prefix(codes.of(pair.first), codes.of(pair.second), pair.second.size, codes.shift());
  for (Segment* text : {&pair.first, &pair.second}) *text = {text->begin + prefix, text->size - prefix, text->index};
  const u32 suffix = common_suffix(codes, pair);
  pair.first.size -= suffix;
  pair.second.size -= suffix;
  if (pair.second.size == 0) return gap;
  pair.limit = std::min(pair.limit, ratio_length(codes.is_indel(), pair.first.size, pair.second.size));
  return kUnknown;
}

// Tables that are filled together should be alike in size.
void sort_by_size(std::span<const Pair> pairs, std::vector<u32>& chosen) {
  constexpr u32 kRowStep = 8;
  constexpr u32 kColumnClasses = 8;
  constexpr u32 kClasses = ((tuning::kMediumPair / kRowStep) + 1) * kColumnClasses;
  if (chosen.size() < tuning::kLeastTablesAtOnce) return;
  const auto class_of = [&](u32 index) {
    const Pair& pair = pairs[index];
    return ((pair.first.size - 1) / kRowStep * kColumnClasses) +
           ((pair.second.size - 1) * kColumnClasses / pair.first.size);
  };
  std::vector<u32> starts(kClasses + 1);
  for (const u32 index : chosen) ++starts[class_of(index) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<u32> sorted(chosen.size());
  for (const u32 index : chosen) sorted[starts[class_of(index)]++] = index;
  chosen = std::move(sorted);
}

// Adds the cost of each pair to that of its owner. Either all are short, or all are medium.
void add_tables(Comparison& comparison, std::span<const Pair> pairs, std::span<const u32> owners,
                std::span<u32> costs) {
  if (pairs.empty()) return;
  const bool is_hamming = comparison.codes().metric == Metric::hamming;
  u64 symbols = 0;
  double cells = 0;
  for (const Pair& pair : pairs) {
    symbols += pair.first.size + pair.second.size;
    cells += static_cast<double>(pair.first.size) * (is_hamming ? 1 : pair.second.size);
  }
  comparison.explain(is_hamming ? "pairs: symbol by symbol" : "short pairs: whole tables, many at once");
  const Estimate estimate{cells * tuning::kCpuTableCell,
                          (cells * tuning::kGpuSweepCell) + (static_cast<double>(symbols) * tuning::kGpuSymbol)};
  std::vector<u32> found(pairs.size());
  comparison.run(pairs.back().first.size <= tuning::kShortPair && comparison.prefers_gpu(estimate), symbols,
                 [&](Comparer& comparer) { comparer.fill_tables(pairs, found); });
  for (std::size_t at = 0; at < pairs.size(); ++at) costs[owners[at]] += found[at];
}

void count_mismatches(Comparison& comparison, std::span<const Pair> pairs, std::span<u32> costs) {
  std::vector<Pair> parts;
  std::vector<u32> owners;
  for (u32 index = 0; index < pairs.size(); ++index) {
    const auto& [first, second, limit] = pairs[index];
    for (u32 at = 0; at < first.size; at += tuning::kShortPair) {
      const u32 size = std::min(tuning::kShortPair, first.size - at);
      parts.push_back({{first.begin + at, size, 0}, {second.begin + at, size, 0}, limit});
      owners.push_back(index);
    }
    if (parts.size() < tuning::kPairsPerBatch && index + 1 < pairs.size()) continue;
    add_tables(comparison, parts, owners, costs);
    parts.clear();
    owners.clear();
  }
}

void fill_tables_of(Comparison& comparison, std::span<const Pair> pairs, std::vector<u32> chosen,
                    std::span<u32> costs) {
  sort_by_size(pairs, chosen);
  HugeVector<Pair> sorted(chosen.size());
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    sorted[at] = pairs[chosen[at]];
    costs[chosen[at]] = 0;
  }
  add_tables(comparison, sorted, chosen, costs);
}

void count_edits(Comparison& comparison, std::span<Pair> pairs, std::span<u32> costs) {
  constexpr std::size_t kPart = 4096;
  for_each_part(divide_up(pairs.size(), kPart), comparison.threads, [&](std::size_t part) {
    for (std::size_t at = part * kPart; at < std::min(pairs.size(), (part + 1) * kPart); ++at)
      costs[at] = simplify(comparison.codes(), pairs[at]);
  });
  const bool allows_tables = comparison.engine != Engine::diagonals && comparison.engine != Engine::band;
  std::vector<u32> short_ones;
  std::vector<u32> long_ones;
  for (u32 index = 0; index < pairs.size(); ++index) {
    if (costs[index] != kUnknown) continue;
    (allows_tables && pairs[index].first.size <= tuning::kShortPair ? short_ones : long_ones).push_back(index);
  }
  fill_tables_of(comparison, pairs, std::move(short_ones), costs);
  fill_tables_of(comparison, pairs, solve_long_pairs(comparison, pairs, long_ones, costs), costs);
}

}  // namespace

std::vector<u32> costs_of(Comparison& comparison, std::span<Pair> pairs) {
  std::vector<u32> costs(pairs.size());
  comparison.codes().metric == Metric::hamming ? count_mismatches(comparison, pairs, costs)
                                               : count_edits(comparison, pairs, costs);
  for (std::size_t at = 0; at < pairs.size(); ++at) costs[at] = std::min(costs[at], pairs[at].limit + 1);
  return costs;
}

std::size_t pairs_per_batch(const Comparison& comparison) {
  constexpr std::size_t kBytesPerPair = 1024;  // Several times what one takes.
  if (comparison.budget.allows(tuning::kPairsPerBatch * kBytesPerPair)) return tuning::kPairsPerBatch;
  return 1 + (comparison.budget.limit() / kBytesPerPair);
}

}  // namespace warpmatch::compare
