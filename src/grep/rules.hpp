// What follows from a Grep's options and patterns.
#pragma once

#include <cstdint>
#include <vector>

#include "grep/record_set.hpp"
#include "plan/plan.hpp"
#include "warpmatch/grep.hpp"

namespace warpmatch::grep {

struct Rules {
  Rules(const GrepOptions& given, const Plan& plan, std::optional<RecordSet> whole_records)
      : options(given),
        set(std::move(whole_records)),
        most(given.max_count.value_or(~std::uint64_t{0})),
        prints(given.style.printed != Printed::nothing),
        has_context(prints && (given.style.before || given.style.after)),
        before(has_context ? given.style.before.value_or(0) : 0),
        after(has_context ? given.style.after.value_or(0) : 0),
        needs_matches(prints && (given.style.printed == Printed::matches || given.style.colours) &&
                      (!given.invert || has_context)) {
    for (u32 variant = 0; variant < plan.variants.count(); ++variant) {
      const u32 length = plan.variants.length(variant);
      matches_empty_text |= length <= plan.most_gaps();
      if ((length > 0 || plan.has_gaps()) && length <= plan.options.max_errors) short_variants.push_back(variant);
    }
  }

  // Whether what is printed of a record depends on other chunks.
  [[nodiscard]] bool decides_in_order() const { return has_context || options.max_count; }

  GrepOptions options;
  std::optional<RecordSet> set;  // It then has the patterns, and the plan has none.
  std::uint64_t most;
  bool prints;
  bool has_context;
  std::uint64_t before;
  std::uint64_t after;
  bool needs_matches;  // Else a record's first match settles it.
  bool matches_empty_text = false;
  std::vector<u32> short_variants;  // No engine has them, so they are tried at every end.
};

}  // namespace warpmatch::grep
