// Costs and alignments near known ends, by diagonal transition (Ukkonen 1985; Landau and Vishkin 1989).
//
// Along a diagonal of the table, costs never fall. So level c keeps only the furthest row on each diagonal that costs
// at most c, and a cell is within c if its row is not beyond that. A match may start anywhere in the text.
// Time is cost x diagonals plus the symbols matched; at worst, in a periodic text, pattern x diagonals.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/memory_budget.hpp"
#include "search/pairing.hpp"

namespace warpmatch {

// Collects steps from the last to the first.
class Cigar {
 public:
  void clear() { runs_.clear(); }
  void prepend(char step, u32 count = 1);
  void reverse() { std::ranges::reverse(runs_); }
  // Lasts until the next call.
  std::string_view text();

 private:
  std::vector<std::pair<char, u32>> runs_;
  std::string text_;
};

class Diagonals {
 public:
  explicit Diagonals(const MemoryBudget& budget) : budget_(budget) {}

  // Of the table that `align` fills.
  static std::size_t cells_to_align(u32 cost) { return std::size_t{cost} * (cost + 2); }

  // The costs of the last `count` ends of the text, or limit + 1 for those above it. They last until the next call.
  std::span<const u32> score(const Pairing& pairing, u32 count, u32 limit);

  // Likewise, of the pattern against each suffix of the text. The one in the middle is as long as the pattern.
  std::span<const u32> score_suffixes(const Pairing& pairing, u32 limit);

  // Walks back from the end of the text, which has this cost, and returns the length of the match.
  u32 align(const Pairing& pairing, u32 cost, Cigar& cigar);

 private:
  const MemoryBudget& budget_;
  std::vector<int> levels_;
  std::vector<u32> costs_;
};

}  // namespace warpmatch
