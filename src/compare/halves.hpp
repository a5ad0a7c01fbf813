// Reading costs off swept edges, and meeting in the middle of a table (Hirschberg 1975).
#pragma once

#include <vector>

#include "compare/comparison.hpp"

namespace warpmatch::compare {

// In all of these the first string is no shorter than the second, and gives the rows.
Sweep whole_sweep(const Pair& pair);
// The top half forwards, then the bottom half backwards. It needs two rows.
void add_half_sweeps(const Pair& pair, std::vector<Sweep>& sweeps);
Estimate estimate_sweeps(std::span<const Pair> pairs);

// Exact if it is within the limit, and else too high at worst.
u32 last_cost(const Sweep& sweep);

// The leftmost place where a cheapest path crosses the middle row. Within the limit, it does not depend on the band.
struct Meeting {
  u32 column;
  u32 cost_before;
  u32 cost_after;
};

Meeting meet(const Sweep& forward, const Sweep& backward);

}  // namespace warpmatch::compare
