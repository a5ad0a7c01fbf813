// What each approximate engine would cost a group of variants, in text that is as random as its patterns.
// A wrong estimate costs only time.
#pragma once

#include <optional>

#include "plan/seed_table.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {

struct GroupTraits {
  double count = 0;
  u32 shortest = 0;
  u32 shortest_core = 0;
  double spread = 1;  // The mean of the cores'.
  u32 max_errors = 0;
  bool has_gaps = false;
  u32 planes = kBasePlanes;
  double match_chance = 0;  // Of a symbol with a byte of the text.
  double text_bytes = 0;    // That the time to build the tables is weighed against.
  u32 symbols = 0;          // That are different.
};

// All are in nanoseconds for a byte of text.
double myers_cost(const GroupTraits& group, const tuning::Costs& costs);
double nfa_cost(const GroupTraits& group, const tuning::Costs& costs);
double seed_cost(const GroupTraits& group, const SeedChoice& choice, const tuning::Costs& costs);

// The shape that is cheapest on a CPU, of those whose tables fit. `allowance` is for a piece, if the user has chosen
// it.
std::optional<SeedChoice> choose_seeds(const GroupTraits& group, std::optional<u32> allowance,
                                       const MemoryBudget& budget, std::uint64_t used);

}  // namespace warpmatch
