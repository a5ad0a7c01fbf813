// A plan in words.

#include "base/formatted.hpp"
#include "plan/plan.hpp"

namespace warpmatch {
namespace {

std::string_view name_of(const SearchOptions& options) {
  if (options.alphabet == Alphabet::bytes) return options.ignore_case ? "bytes, ignoring case" : "bytes";
  if (options.alphabet == Alphabet::utf8) return options.ignore_case ? "utf8, ignoring case" : "utf8";
  if (options.strand == Strands::both) return "dna, both strands (each strand counts as a pattern below)";
  return options.strand == Strands::forward ? "dna, forward strand" : "dna, reverse strand";
}

std::string describe_hits(const Plan& plan) {
  const SearchOptions& options = plan.options;
  const std::string_view kind = plan.has_pam() ? "guides" : plan.shadow_reach() > 0 ? "sites" : "ends";
  std::string text = options.max_errors == 0 ? "exact"
                     : plan.has_gaps()       ? formatted("{} with edits <= {}", kind, options.max_errors)
                                             : formatted("windows with mismatches <= {}", options.max_errors);
  if (!options.pam.empty()) text += ", followed by " + options.pam;
  if (plan.picks_best()) text += ", the best of each record";
  const auto bound = [](std::optional<std::int64_t> value) { return value ? std::to_string(*value) : ""; };
  if (plan.has_window()) text += formatted(", within {}:{}", bound(options.window.from), bound(options.window.to));
  return text;
}

std::string patterns(std::size_t count) { return formatted("{} pattern{}", count, count == 1 ? "" : "s"); }

std::string describe(const LiteralTable& table) {
  return formatted("literal for {}: exact, so the rarest bytes of each are tested", patterns(table.members.size()));
}

std::string describe(const SetTable& table) {
  const std::string count = patterns(table.members.size());
  const std::string walk = formatted("then a trie of {} nodes is walked", table.trie.nodes.size());
  const auto* keys = std::get_if<KeyFilter>(&table.filter);
  if (keys == nullptr)
    return formatted("shuffle for {}: exact, so byte shuffles (on a GPU, a hashed filter) find starts, {}", count,
                     walk);
  return formatted("literal-set for {}: exact, so {}-byte keys at one position in {} are tested against {} KiB, {}",
                   count, keys->shape.length, keys->shape.stride, keys->bytes() / kKiB, walk);
}

std::string describe(const AutomatonTable& table) {
  return formatted("aho-corasick for {}: an automaton with failure links", patterns(table.members.size()));
}

std::string describe(const TextbookTable& table) {
  const auto engine = static_cast<Engine>(static_cast<int>(Engine::brute_force) + static_cast<int>(table.method));
  return formatted("{} for {}: a textbook engine, for comparison", name_of(engine), patterns(table.members.size()));
}

std::string describe(const MyersTable& table) {
  return formatted("myers for {}: bit vectors of {} x {} rows{}{}", patterns(table.members.size()), table.words,
                   kWordRows, table.words > 1 ? " with a cut-off" : "",
                   table.hamming ? " pick the windows to compare" : " follow the edit distance");
}

std::string describe(const NfaTable& table) {
  return formatted("nfa for {}: up to {} x {} states, sliced along the text", patterns(table.members.size()),
                   table.max_errors + 1, table.longest + 1);
}

std::string describe(const SeedTable& table) {
  const SeedShape& shape = table.choice.shape;
  return formatted(
      "seed for {}: {} piece{} with errors <= {}, {} entries under keys of {} symbols{}, "
      "for {:.2g} candidates a position in random text",
      patterns(table.scan.members.size()), shape.pieces, shape.pieces == 1 ? "" : "s",
      shape.allowance(shape.pieces - 1), table.index.entries().size(), shape.key_length,
      shape.stride > 1 ? formatted(" (looked up at one position in {})", shape.stride) : "", table.choice.candidates);
}

std::string describe_group(const Group& group) {
  return std::visit([](const auto& table) { return describe(table); }, group);
}

}  // namespace

std::string explain(const Plan& plan) {
  std::string text = formatted("alphabet: {}\nhits: {}\n", name_of(plan.options), describe_hits(plan));
  for (std::size_t i = 0; i < plan.cpu_groups.size(); ++i) {
    const Group& on_cpu = *plan.cpu_groups[i];
    const Group& on_gpu = *plan.gpu_groups[i];
    text += formatted("engine: {}{}\n", describe_group(on_cpu),
                      &on_cpu != &on_gpu ? "; on a GPU, " + describe_group(on_gpu) : "");
  }
  if (plan.options.max_errors > 0) {
    text += plan.options.overrides.engine == "auto"
                ? formatted("why: the least estimated time, {:.2g} ns a byte on one core\n", plan.nanoseconds_per_byte)
            : plan.options.overrides.engine.starts_with("seed")
                ? "why: seeds were asked for; patterns that are too ambiguous for them, or whose index would not fit, "
                  "are scanned\n"
                : "why: it was asked for\n";
  }
  return text + formatted("tables: {} KiB\n", divide_up(plan.bytes, kKiB));
}

}  // namespace warpmatch
