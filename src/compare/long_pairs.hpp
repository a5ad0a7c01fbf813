// Diagonal transition while that is cheap, and then a band that widens until it holds the distance (Ukkonen 1985).
//
// An attempt that fails says how far it got. Its pace predicts the distance, so the last band is usually a close fit;
// and since a band grows by a bounded factor, a wrong prediction costs no more than that.
#pragma once

#include <span>
#include <vector>

#include "compare/comparison.hpp"

namespace warpmatch::compare {

// Sets the costs of the chosen pairs: to any above the limit, if it is. Neither string is empty, the first is no
// shorter, and the limit is between their gap and their greatest distance.
// Returns those that are better left to the CPU's tables.
std::vector<u32> solve_long_pairs(Comparison& comparison, std::span<const Pair> pairs, std::span<const u32> chosen,
                                  std::span<u32> costs);

}  // namespace warpmatch::compare
