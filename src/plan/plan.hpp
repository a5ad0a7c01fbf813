// A plan is pure data, made from patterns and options alone: which engine takes which variants, and its tables.
// The CPU and the GPU run the same plan, though a group may have a different engine on each.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/chunk.hpp"
#include "base/memory_budget.hpp"
#include "plan/literal_table.hpp"
#include "plan/myers_table.hpp"
#include "plan/nfa_table.hpp"
#include "plan/planner.hpp"
#include "plan/seed_table.hpp"
#include "plan/set_table.hpp"
#include "plan/variants.hpp"
#include "textbook/table.hpp"

namespace warpmatch {

using Group = std::variant<LiteralTable, SetTable, AutomatonTable, TextbookTable, MyersTable, NfaTable, SeedTable>;

// Which chunks must have their code points narrowed; the others give the same hits as bytes.
enum class Narrowing : std::uint8_t {
  never,
  folding_to_ascii,  // Those with a Kelvin sign or a long s.
  beyond_ascii,
};

struct Plan {
  Plan(const PatternList& patterns, SearchOptions search_options,
       ShortPatterns short_patterns = ShortPatterns::refused);
  Plan(const Plan&) = delete;  // Tables refer to the variants.
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  // Whether a hit can be shorter or longer than its pattern.
  [[nodiscard]] bool has_gaps() const { return options.max_errors > 0 && options.metric == Metric::edit; }
  [[nodiscard]] u32 most_gaps() const { return has_gaps() ? options.max_errors : 0; }
  // Whether the PAM is more than the end of an exact pattern.
  [[nodiscard]] bool has_pam() const { return !options.pam.empty() && options.max_errors > 0; }
  [[nodiscard]] bool has_window() const { return options.window.from.value_or(0) != 0 || options.window.to; }
  // Whether what is scanned may be made from a chunk, on the host.
  [[nodiscard]] bool makes_excerpts() const { return has_window() || narrowing != Narrowing::never; }
  [[nodiscard]] bool picks_best() const { return options.report == Report::best && options.max_errors > 0; }
  // Whether all that a scanner reports are hits, if they lie within a record.
  [[nodiscard]] bool ends_are_hits() const {
    return !has_gaps() && !has_pam() && !picks_best() && !has_seeds && !costs_are_low;
  }

  // How far from an end another can lie that shadows it.
  [[nodiscard]] u32 shadow_reach() const { return options.report != Report::ends && !has_pam() ? 2 * most_gaps() : 0; }
  // How far beyond its end the walk from a minus strand's PAM can read.
  [[nodiscard]] u32 pam_reach() const { return has_pam() ? 2 * most_gaps() : 0; }
  [[nodiscard]] Margins margins() const;
  // Of the budget, that workers may not use.
  [[nodiscard]] std::uint64_t bytes_claimed() const { return bytes + reserve.granted; }

  SearchOptions options;
  MemoryBudget budget;
  Variants variants;
  Reserve reserve;  // For automata.
  std::vector<std::shared_ptr<const Group>> cpu_groups;
  std::vector<std::shared_ptr<const Group>> gpu_groups;
  Narrowing narrowing = Narrowing::never;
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
