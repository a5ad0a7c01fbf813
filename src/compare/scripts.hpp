// Optimal alignments in linear memory. A pair is cut where a cheapest path crosses its middle (Hirschberg 1975), on any
// device, until its parts are cheap enough to be traced back through their wavefronts on the CPU.
#pragma once

#include <span>

#include "compare/comparison.hpp"

namespace warpmatch::compare {

// The scripts have their costs. Those within the limit get their CIGAR. `is_last` says that no batch follows.
void write_cigars(Comparison& comparison, std::span<const Pair> pairs, std::span<EditScript> scripts, bool is_last);

}  // namespace warpmatch::compare
