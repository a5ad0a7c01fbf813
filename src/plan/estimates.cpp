#include "plan/estimates.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "core/nfa.hpp"

namespace warpmatch {
namespace {

// With gaps there are this many times the ways to make an error that there are without.
constexpr double kWaysWithGaps = 2.2;
constexpr double kBaseChance = 0.25;
constexpr double kMostEntries = 1 << 30;  // An entry has 31 bits, and their number is only estimated.

double power(double base, u32 exponent) {
  double result = 1;
  for (; exponent > 0; exponent /= 2, base *= base) result *= exponent % 2 == 1 ? base : 1;
  return result;
}

// That `length` symbols of the text are within `errors` of given ones.
double chance_within(u32 length, u32 errors, double match_chance, bool has_gaps) {
  const double odds = (has_gaps ? kWaysWithGaps : 1) * (1 - match_chance) / match_chance;
  double term = power(match_chance, length);
  double sum = term;
  for (u32 i = 1; i <= std::min(errors, length); ++i) sum += term *= odds * (length + 1 - i) / i;
  return std::min(sum, 1.0);
}

SeedChoice estimate(const GroupTraits& group, const SeedShape& shape) {
  SeedChoice choice{.shape = shape};
  const u32 key = shape.key_length;
  const double digit_chance = 1.0 / (1U << shape.planes);
  const double chance = std::max(group.match_chance, digit_chance);
  const u32 pair_length = std::min(shape.pieces, 2U) * (group.shortest_core / shape.pieces);
  const u32 flank = subtract_to_zero(std::min(pair_length - (shape.stride / 2), shape.tested_rows()), key);
  const u32 generous = (shape.max_errors + 1) % shape.pieces;
  for (const auto& [pieces, allowance] :
       {std::pair(shape.pieces - generous, shape.allowance(0)), {generous, shape.allowance(shape.pieces - 1)}}) {
    const double seeds = group.count * group.spread * pieces;
    const double candidates = seeds * chance_within(key, allowance, chance, shape.has_gaps);
    choice.entries +=
        seeds * shape.stride * chance_within(key, allowance, digit_chance, shape.has_gaps) / power(digit_chance, key);
    choice.candidates += candidates;
    choice.suspects +=
        candidates * chance_within(flank, shape.budget() - allowance, std::max(chance, kBaseChance), shape.has_gaps);
  }
  return choice;
}

double candidate_cost(const SeedShape& shape, const tuning::Costs& costs) {
  const u32 levels = shape.budget() + 1;
  return costs.candidate + (costs.candidate_cell * (shape.has_gaps ? levels * levels : levels));
}

}  // namespace

double myers_cost(const GroupTraits& group, const tuning::Costs& costs) {
  const double words = busy_words(scanned_words(group.shortest, group.max_errors), group.max_errors);
  const auto packs = static_cast<double>(round_up(static_cast<u64>(group.count), costs.myers_pack));
  const double scan =
      group.count >= tuning::kLeastPackedVariants ? packs * costs.myers_packed_word : group.count * costs.myers_word;
  if (group.has_gaps) return scan * words;
  const double passing = chance_within(std::min(group.shortest, 64U), group.max_errors, group.match_chance, true);
  return (scan * words) + (group.count * passing * costs.suspect);
}

double nfa_cost(const GroupTraits& group, const tuning::Costs& costs) {
  const u32 errors = group.max_errors;
  const u32 most_rows = std::min<u32>(group.shortest, tuning::kLeastScannedLength);
  u32 rows = errors + 1;
  while (rows < most_rows && chance_within(rows, errors, group.match_chance, group.has_gaps) * costs.nfa_block > 0.5)
    ++rows;
  const double owned = group.has_gaps ? 1 - (2.0 * errors / costs.nfa_lane) : 1;
  const double row = costs.nfa_row + (errors * (group.has_gaps ? costs.nfa_gap_state : costs.nfa_state));
  return (costs.nfa_set * (std::min(group.symbols, kMaxByteSets) + 4)) + (group.count * rows * row / owned);
}

double seed_cost(const GroupTraits& group, const SeedChoice& choice, const tuning::Costs& costs) {
  const SeedShape& shape = choice.shape;
  const u32 key_bits = shape.planes * shape.key_length;
  const u32 slot_bits = SeedIndex::slot_bits_for(key_bits, static_cast<u64>(choice.entries));
  const double collisions = slot_bits < key_bits ? choice.entries / static_cast<double>(u64{1} << slot_bits) : 0;
  const double candidates = choice.candidates + (collisions / shape.stride);
  const double lookup =
      costs.lookup + (costs.lookup_per_bit * subtract_to_zero(slot_bits, tuning::kLeastSeedSlotBits + 1));

  const u32 rows = std::min<u32>(group.shortest, tuning::kLeastScannedLength);
  const u32 steps = rows + shape.max_errors + (1U << SeedTable::block_shift_for(shape, rows));
  const double confirm = costs.suspect + (shape.has_gaps ? costs.confirm_step * steps * divide_up(rows, kWordRows) : 0);
  return (costs.plane * shape.planes) +
         ((lookup + (std::min(candidates * shape.stride, 1.0) * costs.bucket)) / shape.stride) +
         (candidates * candidate_cost(shape, costs)) + (choice.suspects * confirm) +
         (choice.entries * (1 + (choice.entries / tuning::kDearEntries)) * costs.entry / group.text_bytes);
}

std::optional<SeedChoice> choose_seeds(const GroupTraits& group, std::optional<u32> allowance,
                                       const MemoryBudget& budget, std::uint64_t used) {
  std::optional<SeedChoice> best;
  double least_cost = 0;
  const auto consider = [&](const SeedShape& shape) {
    const SeedChoice choice = estimate(group, shape);
    if (choice.entries > kMostEntries) return;
    const double cost = seed_cost(group, choice, tuning::kCpuCosts);
    const double bytes = SeedTable::bytes_needed(choice, static_cast<std::size_t>(group.count));
    if ((best && cost >= least_cost) || !budget.allows(used + static_cast<std::uint64_t>(bytes))) return;
    best = choice;
    least_cost = cost;
  };

  const u32 most_allowed = std::min(allowance.value_or(SeedShape::kMaxAllowance), group.max_errors);
  for (u32 allowed = 0; allowed <= most_allowed; ++allowed) {
    SeedShape shape{.max_errors = group.max_errors, .has_gaps = group.has_gaps, .planes = group.planes};
    shape.pieces = divide_up(group.max_errors + 1, allowed + 1);
    if (shape.budget() > kMaxSeedBudget) continue;
    const u32 piece_length = group.shortest_core / shape.pieces;
    const u32 greatest = shape.allowance(shape.pieces - 1);
    const std::optional<SeedChoice> earlier = allowance ? std::exchange(best, std::nullopt) : std::nullopt;
    for (shape.stride = 1; shape.stride <= (greatest == 0 ? SeedShape::kMaxStride : 1); shape.stride *= 2) {
      const u32 longest_key = std::min(subtract_to_zero(piece_length + 1, shape.stride), kPlaneBits / shape.planes);
      for (shape.key_length = greatest + 1; shape.key_length <= longest_key; ++shape.key_length) consider(shape);
    }
    if (!best) best = earlier;
  }
  if (best) {
    best->cpu_break_even = myers_cost(group, tuning::kCpuCosts) / candidate_cost(best->shape, tuning::kCpuCosts);
    best->gpu_break_even = myers_cost(group, tuning::kGpuCosts) / candidate_cost(best->shape, tuning::kGpuCosts);
  }
  return best;
}

}  // namespace warpmatch
