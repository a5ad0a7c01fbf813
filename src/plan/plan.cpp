#include "plan/plan.hpp"

#include <algorithm>

#include "base/characters.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"

namespace warpmatch {
namespace {

// How far from a record's end its window's bounds lie.
std::uint64_t reach_from_end(const Window& window) {
  return 0 - static_cast<std::uint64_t>(std::min({std::int64_t{0}, window.from.value_or(0), window.to.value_or(0)}));
}

SearchOptions checked(SearchOptions options) {
  if (options.metric == Metric::indel) fail(ErrorKind::request, "a search takes the metric edit or hamming, not indel");
  if (options.max_errors > kMaxErrors)
    fail(ErrorKind::request, "-k {} is above the limit of {}", options.max_errors, kMaxErrors);
  check_threads(options.resources.threads);
  const auto [from, to] = options.window;
  if (reach_from_end(options.window) > kMaxWindowFromEnd)
    fail(ErrorKind::request, "a window's negative bound is beyond the limit of -{}", kMaxWindowFromEnd);
  if (to && (*to == 0 || (from && (*from < 0) == (*to < 0) && *from >= *to))) {
    fail(ErrorKind::request, "the window {}:{} is empty in every record; to search to the end, leave its end out",
         from.value_or(0), *to);
  }
  return options;
}

bool any_symbol_matches(const Variants& variants, std::string_view bytes) {
  return std::ranges::any_of(bytes, [&](char byte) { return variants.can_match(static_cast<u8>(byte)); });
}

Narrowing narrowing_for(const Variants& variants, const SearchOptions& options) {
  if (variants.code_points() == nullptr) return Narrowing::never;
  if (options.max_errors > 0 || !variants.code_points()->is_ascii()) return Narrowing::beyond_ascii;
  return any_symbol_matches(variants, "ks") ? Narrowing::folding_to_ascii : Narrowing::never;
}

}  // namespace

Plan::Plan(const PatternList& patterns, SearchOptions search_options, ShortPatterns short_patterns)
    : options(checked(std::move(search_options))),
      budget(options.resources.max_memory),
      variants(patterns, options, short_patterns),
      narrowing(narrowing_for(variants, options)),
      may_match_line_ends(options.max_errors > 0 || any_symbol_matches(variants, "\r\n")),
      costs_are_low(variants.code_points() != nullptr && variants.code_points()->shares_bytes()),
      bytes(variants.bytes()) {
  for (const Assignment& assignment : assign_engines(variants, options, budget, bytes)) {
    cpu_groups.push_back(build(assignment.on_cpu, assignment));
    const bool is_shared = assignment.on_gpu == assignment.on_cpu || options.resources.device == "cpu";
    gpu_groups.push_back(is_shared ? cpu_groups.back() : build(assignment.on_gpu, assignment));
    nanoseconds_per_byte += assignment.nanoseconds_per_byte;
  }
  // Automata that may never be needed get at most half of what is left.
  reserve.granted =
      budget.allows(bytes + (2 * reserve.wanted)) ? reserve.wanted : subtract_to_zero(budget.limit(), bytes) / 2;
}

// The byte after the last end tells a CR in a line from that of a CRLF. The symbol beyond each margin covers a code
// point that the chunk cuts in two.
Margins Plan::margins() const {
  const Margins symbols{.lead = variants.longest() + options.max_errors + shadow_reach(),
                        .trail = shadow_reach() + pam_reach() + 1};
  const auto in_bytes = [&](std::size_t count) {
    return narrowing == Narrowing::never ? count : kLongestCodePoint * (count + 1);
  };
  return {in_bytes(symbols.lead), in_bytes(symbols.trail) + reach_from_end(options.window)};
}

std::shared_ptr<const Group> Plan::build(Engine engine, const Assignment& assignment) {
  const auto keep = [&](auto table) {
    budget.require(bytes += table.bytes() + sizeof(Group), "the patterns' tables");
    return std::make_shared<const Group>(std::move(table));
  };
  const std::vector<u32>& members = assignment.members;
  const Workshop workshop{budget, bytes, options.resources.threads, &reserve};
  if (engine == Engine::literal) return keep(LiteralTable(variants, members, workshop));
  if (engine == Engine::literal_set || engine == Engine::shuffle)
    return keep(SetTable(variants, members, engine == Engine::shuffle, workshop));
  if (engine == Engine::aho_corasick)
    return keep(AutomatonTable(variants, members, parse_engine(options).number.value_or(~0U), workshop));
  costs_are_low |= variants.has_cased();
  if (engine < Engine::myers) {
    static_assert(static_cast<int>(Engine::quick_search) - static_cast<int>(Engine::brute_force) ==
                  static_cast<int>(Textbook::quick_search));
    const auto method = static_cast<Textbook>(static_cast<int>(engine) - static_cast<int>(Engine::brute_force));
    return keep(TextbookTable(method, variants.view(), members, [&](std::uint64_t size) { workshop.require(size); }));
  }
  if (engine == Engine::nfa) {
    NfaTable table(variants, members, options.max_errors, has_gaps());
    costs_are_low |= table.shares_sets && has_gaps();
    return keep(std::move(table));
  }
  MyersTable scan(variants, members, options.max_errors, !has_gaps(), budget, bytes);
  if (engine == Engine::myers) return keep(std::move(scan));
  has_seeds = true;
  return keep(SeedTable(variants, std::move(scan), assignment.seeds, threads_for(workshop.threads)));
}

}  // namespace warpmatch
