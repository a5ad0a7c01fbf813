// Which engine takes which variants, on each kind of device.
#pragma once

#include <optional>
#include <vector>

#include "base/memory_budget.hpp"
#include "plan/seed_table.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

// Those before `myers` find only exact matches.
enum class Engine : std::uint8_t {
  automatic,
  literal,
  literal_set,
  shuffle,
  aho_corasick,
  brute_force,
  pfac,
  horspool,
  quick_search,
  myers,
  nfa,
  seed
};

// What `Overrides::engine` asks for.
struct Wish {
  Engine engine = Engine::automatic;
  std::optional<u32> number{};  // After a colon.
};

// Refuses an engine that cannot do what the options ask.
Wish parse_engine(const SearchOptions& options);
std::string_view name_of(Engine engine);

struct Assignment {
  std::vector<u32> members;
  Engine on_cpu;
  Engine on_gpu;
  SeedChoice seeds{};
  double nanoseconds_per_byte = 0;  // On one core, roughly.
};

// `used` bytes of the budget are spent already.
std::vector<Assignment> assign_engines(const Variants& variants, const SearchOptions& options,
                                       const MemoryBudget& budget, std::uint64_t used);

// Assigns the variants that an exact engine takes, and returns the others.
std::vector<u32> assign_exact(const Variants& variants, Engine wanted, std::vector<Assignment>& assignments);

}  // namespace warpmatch
