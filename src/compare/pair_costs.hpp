// The distances of any mix of pairs, in time that follows each one's length and distance.
#pragma once

#include <span>
#include <vector>

#include "compare/comparison.hpp"

namespace warpmatch::compare {

// One above its limit comes back as that plus one. The pairs are used up. Under hamming their sizes must be equal.
std::vector<u32> costs_of(Comparison& comparison, std::span<Pair> pairs);

// The pairs that a call should take.
std::size_t pairs_per_batch(const Comparison& comparison);

}  // namespace warpmatch::compare
