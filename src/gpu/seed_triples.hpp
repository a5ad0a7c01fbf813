// A GPU's copy of which seed keys are present, laid out so that one load answers for three positions.
//
// The keys of three positions in a row share all but two symbols at each end. A cell stands for that middle. It has 16
// bits for each position, one for each pair of symbols that can complete its key.
#pragma once

#include <vector>

#include "plan/seed_table.hpp"
#include "plan/workshop.hpp"

namespace warpmatch::gpu {

struct SeedTriples {
  // The keys must be their own slots, and be looked up at every position. The budget must have room.
  static bool suit(const SeedTable& table, const Workshop& workshop);

  SeedTriples(const SeedTable& table, const Workshop& workshop);

  std::vector<u64> cells;   // Indexed as keys are, first plane lowest.
  std::vector<u64> ranked;  // Each word of `present` with its rank above it, which saves another load.
};

}  // namespace warpmatch::gpu
