// A plan is pure data, made from patterns and options alone: which engine takes which variants, and its tables.
// The CPU and the GPU run the same plan, though a group may have a different engine on each.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/chunk.hpp"
#include "base/memory_budget.hpp"
#include "plan/key_table.hpp"
#include "plan/literal_table.hpp"
#include "plan/myers_table.hpp"
#include "plan/nfa_table.hpp"
#include "plan/planner.hpp"
#include "plan/seed_table.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

using Group = std::variant<LiteralTable, KeyTable, MyersTable, NfaTable, SeedTable>;

// Engines compare bytes. Under `utf8` that gives the right answer only for some texts.
enum class TextRule : std::uint8_t {
  any,
  folds_as_ascii,  // It has none of the other letters whose folded form is ASCII.
  ascii,
};

struct Plan {
  Plan(const PatternList& patterns, SearchOptions search_options);

  // Whether a hit can be shorter or longer than its pattern.
  [[nodiscard]] bool has_gaps() const { return options.max_errors > 0 && options.metric == Metric::edit; }
  // How far from an end another can lie that shadows it.
  [[nodiscard]] u32 shadow_reach() const {
    return has_gaps() && options.report == Report::sites ? 2 * options.max_errors : 0;
  }
  // The byte after the last end tells a CR in a line from that of a CRLF.
  [[nodiscard]] Margins margins() const {
    return {.lead = variants.longest() + options.max_errors + shadow_reach(), .trail = shadow_reach() + 1};
  }

  SearchOptions options;
  MemoryBudget budget;
  Variants variants;
  std::vector<std::shared_ptr<const Group>> cpu_groups;
  std::vector<std::shared_ptr<const Group>> gpu_groups;
  TextRule text_rule = TextRule::any;
  bool may_match_line_ends = true;
  bool has_seeds = false;           // They keep a list, so their ends cannot be merely counted.
  bool costs_are_low = false;       // Any cost from a scanner may be too low.
  std::uint64_t bytes = 0;          // Of its tables.
  double nanoseconds_per_byte = 0;  // On one core, roughly.

 private:
  std::shared_ptr<const Group> build(Engine engine, const Assignment& assignment);
};

std::string explain(const Plan& plan);

}  // namespace warpmatch
