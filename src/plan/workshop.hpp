// What building a table may use.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "base/memory_budget.hpp"
#include "base/parallel.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {

// The part of the budget that is set aside for tables which are built only if a text needs them.
struct Reserve {
  std::uint64_t wanted = 0;  // Enough for them all.
  std::uint64_t granted = 0;
  std::atomic<std::uint64_t> taken = 0;

  [[nodiscard]] bool take(std::uint64_t bytes) {
    if (taken.fetch_add(bytes) + bytes <= granted) return true;
    taken -= bytes;
    return false;
  }
};

struct Workshop {
  MemoryBudget budget;
  std::uint64_t used;  // Of the budget, by other tables.
  unsigned threads;    // 0: the cores this process may use.
  Reserve* reserve;

  [[nodiscard]] Workshop after(std::uint64_t bytes) const { return {budget, used + bytes, threads, reserve}; }
  void require(std::uint64_t bytes) const { budget.require(used + bytes, "the patterns' tables"); }

  template <class Body>
  void in_parallel(std::size_t parts, Body body) const {
    for_each_part(parts, parts <= 1 ? 1 : threads_for(threads), body);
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
