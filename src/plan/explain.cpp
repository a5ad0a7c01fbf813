// A plan in words.
#include <fmt/format.h>

#include "plan/plan.hpp"

namespace warpmatch {
namespace {

std::string_view name_of(const SearchOptions& options) {
  if (options.alphabet == Alphabet::bytes) return options.ignore_case ? "bytes, ignoring case" : "bytes";
  if (options.alphabet == Alphabet::utf8) return options.ignore_case ? "utf8, ignoring case" : "utf8";
  if (options.strands == Strands::both) return "dna, both strands (each strand counts as a pattern below)";
  return options.strands == Strands::forward ? "dna, forward strand" : "dna, reverse strand";
}

std::string describe_hits(const Plan& plan) {
  const unsigned errors = plan.options.max_errors;
  if (errors == 0) return "exact";
  if (!plan.has_gaps()) return fmt::format("windows with mismatches <= {}", errors);
  return fmt::format("{} with edits <= {}", plan.options.report == Report::sites ? "sites" : "ends", errors);
}

std::string patterns(std::size_t count) { return fmt::format("{} pattern{}", count, count == 1 ? "" : "s"); }

std::string describe(const KeyTable& table) {
  return fmt::format("literal-set for {}: exact, so one pass tests {}-byte keys against a filter of {} KiB",
                     patterns(table.entries.size()), table.key_length, table.filter.size() * sizeof(u32) / kKiB);
}

std::string describe(const MyersTable& table) {
  return fmt::format("myers for {}: {}, so bit vectors of {} x {} rows{}{}", patterns(table.members.size()),
                     table.max_errors > 0 ? "errors are allowed" : "it was asked for, or letters are ambiguous",
                     table.words, kWordRows, table.words > 1 ? " with a cut-off" : "",
                     table.hamming ? " pick the windows to compare" : " follow the edit distance");
}

}  // namespace

std::string explain(const Plan& plan) {
  std::string text = fmt::format("alphabet: {}\nhits: {}\n", name_of(plan.options), describe_hits(plan));
  std::size_t literals = 0;
  for (const Group& group : plan.groups) {
    if (const auto* keys = std::get_if<KeyTable>(&group)) text += "engine: " + describe(*keys) + "\n";
    if (const auto* myers = std::get_if<MyersTable>(&group)) text += "engine: " + describe(*myers) + "\n";
    if (std::holds_alternative<LiteralTable>(group)) ++literals;
  }
  if (literals > 0) {
    text +=
        fmt::format("engine: literal for {}: exact, so a pass for each tests its rarest bytes\n", patterns(literals));
  }
  return text + fmt::format("tables: {} KiB\n", divide_up(plan.bytes, kKiB));
}

}  // namespace warpmatch
