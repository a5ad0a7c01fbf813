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

std::string describe(const LiteralTable& /*table*/) { return {}; }

std::string describe(const KeyTable& table) {
  return fmt::format("literal-set for {}: exact, so one pass tests {}-byte keys against a filter of {} KiB",
                     patterns(table.entries.size()), table.key_length, table.filter.size() * sizeof(u32) / kKiB);
}

std::string describe(const MyersTable& table) {
  return fmt::format("myers for {}: bit vectors of {} x {} rows{}{}", patterns(table.members.size()), table.words,
                     kWordRows, table.words > 1 ? " with a cut-off" : "",
                     table.hamming ? " pick the windows to compare" : " follow the edit distance");
}

std::string describe(const NfaTable& table) {
  return fmt::format("nfa for {}: up to {} x {} states, sliced along the text", patterns(table.members.size()),
                     table.max_errors + 1, table.longest + 1);
}

std::string describe(const SeedTable& table) {
  const SeedShape& shape = table.choice.shape;
  return fmt::format(
      "seed for {}: {} piece{} with errors <= {}, {} entries under keys of {} symbols{}, "
      "for {:.2g} candidates a position in random text",
      patterns(table.scan.members.size()), shape.pieces, shape.pieces == 1 ? "" : "s",
      shape.allowance(shape.pieces - 1), table.index.entries().size(), shape.key_length,
      shape.stride > 1 ? fmt::format(" (looked up at one position in {})", shape.stride) : "", table.choice.candidates);
}

std::string describe(const Group& group) {
  return std::visit([](const auto& table) { return describe(table); }, group);
}

}  // namespace

std::string explain(const Plan& plan) {
  std::string text = fmt::format("alphabet: {}\nhits: {}\n", name_of(plan.options), describe_hits(plan));
  std::size_t literals = 0;
  for (std::size_t i = 0; i < plan.cpu_groups.size(); ++i) {
    const Group& on_cpu = *plan.cpu_groups[i];
    const Group& on_gpu = *plan.gpu_groups[i];
    if (std::holds_alternative<LiteralTable>(on_cpu)) {
      ++literals;
    } else {
      text +=
          fmt::format("engine: {}{}\n", describe(on_cpu), &on_cpu != &on_gpu ? "; on a GPU, " + describe(on_gpu) : "");
    }
  }
  if (plan.options.max_errors > 0) {
    text +=
        plan.options.overrides.engine == "auto"
            ? fmt::format("why: the least estimated time, {:.2g} ns a byte on one core\n", plan.nanoseconds_per_byte)
            : "why: it was asked for\n";
  }
  if (literals > 0) {
    text +=
        fmt::format("engine: literal for {}: exact, so a pass for each tests its rarest bytes\n", patterns(literals));
  }
  return text + fmt::format("tables: {} KiB\n", divide_up(plan.bytes, kKiB));
}

}  // namespace warpmatch
