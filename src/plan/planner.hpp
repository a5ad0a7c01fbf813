// Which engine takes which variants, on each kind of device.
#pragma once

#include <optional>
#include <vector>

#include "base/memory_budget.hpp"
#include "plan/seed_table.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

enum class Engine : std::uint8_t { automatic, literal, literal_set, myers, nfa, seed };

struct Assignment {
  std::vector<u32> members;
  Engine on_cpu;
  Engine on_gpu;
  SeedChoice seeds{};
  double nanoseconds_per_byte = 0;  // On one core, roughly.
};

// Refuses an engine that cannot do what the options ask. `used` bytes of the budget are spent already.
std::vector<Assignment> assign_engines(const Variants& variants, const SearchOptions& options,
                                       const MemoryBudget& budget, std::uint64_t used);

}  // namespace warpmatch
