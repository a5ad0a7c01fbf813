// What building a table may use.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/memory_budget.hpp"
#include "base/parallel.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {

struct Workshop {
  MemoryBudget budget;
  std::uint64_t used;  // Of the budget, by other tables.
  unsigned threads;    // 0: the cores this process may use.

  [[nodiscard]] Workshop after(std::uint64_t bytes) const { return {budget, used + bytes, threads}; }
  [[nodiscard]] bool allows(std::uint64_t bytes) const { return budget.allows(used + bytes); }
  void require(std::uint64_t bytes) const { budget.require(used + bytes, "the patterns' tables"); }

  template <class Body>
  void in_parallel(std::size_t parts, Body body) const {
    for_each_part(parts, parts <= 1 ? 1 : threads != 0 ? threads : usable_cores(), body);
  }

  static std::size_t slices_of(std::size_t patterns) { return divide_up(patterns, tuning::kPatternsPerSlice); }

  // Calls body(slice, first, last) for each slice of so many patterns.
  template <class Body>
  void in_slices(std::size_t patterns, Body body) const {
    in_parallel(slices_of(patterns), [&](std::size_t slice) {
      const std::size_t first = slice * tuning::kPatternsPerSlice;
      body(slice, first, std::min(patterns, first + tuning::kPatternsPerSlice));
    });
  }
};

}  // namespace warpmatch
