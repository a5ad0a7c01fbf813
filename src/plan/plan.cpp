#include "plan/plan.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace warpmatch {
namespace {

SearchOptions checked(SearchOptions options) {
  if (options.max_errors > kMaxErrors)
    fail(ErrorKind::request, "-k {} is above the limit of {}", options.max_errors, kMaxErrors);
  if (options.resources.threads > kMaxThreads) {
    fail(ErrorKind::request, "{} threads are above the limit of {}", options.resources.threads, kMaxThreads);
  }
  return options;
}

bool any_symbol_matches(const Variants& variants, std::string_view bytes) {
  return std::ranges::any_of(bytes, [&](char byte) { return variants.can_match(static_cast<u8>(byte)); });
}

TextRule rule_for(const Variants& variants, const SearchOptions& options) {
  if (options.alphabet != Alphabet::utf8 || variants.count() == 0) return TextRule::any;
  if (options.max_errors > 0) return TextRule::ascii;
  return options.ignore_case && any_symbol_matches(variants, "ks") ? TextRule::folds_as_ascii : TextRule::any;
}

}  // namespace

Plan::Plan(const PatternList& patterns, SearchOptions search_options)
    : options(checked(std::move(search_options))),
      budget(options.resources.max_memory),
      variants(patterns, options),
      text_rule(rule_for(variants, options)),
      may_match_line_ends(options.max_errors > 0 || any_symbol_matches(variants, "\r\n")),
      bytes(variants.symbols().size_bytes() + variants.offsets().size_bytes()) {
  for (const Assignment& assignment : assign_engines(variants, options, budget, bytes)) {
    cpu_groups.push_back(build(assignment.on_cpu, assignment));
    gpu_groups.push_back(assignment.on_gpu == assignment.on_cpu ? cpu_groups.back()
                                                                : build(assignment.on_gpu, assignment));
    nanoseconds_per_byte += assignment.nanoseconds_per_byte;
  }
}

std::shared_ptr<const Group> Plan::build(Engine engine, const Assignment& assignment) {
  const auto keep = [&](auto table, std::uint64_t size) {
    budget.require(bytes += size + sizeof(Group), "the patterns' tables");
    return std::make_shared<const Group>(std::move(table));
  };
  const std::vector<u32>& members = assignment.members;
  if (engine == Engine::literal) return keep(LiteralTable(variants, members.front()), 0);
  if (engine == Engine::literal_set) {
    budget.require(bytes += KeyTable::bytes_needed(members.size()), "the patterns' tables");
    return keep(KeyTable(variants, members), 0);
  }
  if (engine == Engine::nfa) {
    NfaTable table(variants, members, options.max_errors, has_gaps());
    costs_are_low |= table.shares_sets && has_gaps();
    const std::uint64_t size = table.bytes();
    return keep(std::move(table), size);
  }
  MyersTable scan(variants, members, options.max_errors, !has_gaps(), budget, bytes);
  if (const std::uint64_t size = scan.bytes(); engine == Engine::myers) return keep(std::move(scan), size);
  has_seeds = true;
  const unsigned threads = options.resources.threads;
  SeedTable table(variants, std::move(scan), assignment.seeds, threads != 0 ? threads : usable_cores());
  const std::uint64_t size = table.bytes();
  return keep(std::move(table), size);
}

}  // namespace warpmatch
