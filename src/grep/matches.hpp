// Which of a record's matches are printed or coloured.
#pragma once

#include <vector>

#include "core/types.hpp"
#include "grep/records.hpp"

namespace warpmatch::grep {

struct Candidate {
  Span text;
  std::size_t symbols;  // Before its end, from any origin that the candidates share.
  u32 variant;
  u32 cost;
};

// Keeps the sites: the ends that no better one of their variant shadows.
void drop_shadowed(std::vector<Candidate>& candidates, u32 max_errors);

// Takes them cheapest first, then leftmost, then longest, skipping those that overlap or are empty, and appends them to
// `taken` from left to right. None is left.
void take_matches(std::vector<Candidate>& candidates, std::vector<Span>& taken);

}  // namespace warpmatch::grep
