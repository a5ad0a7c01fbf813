#include "plan/plan.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

enum class Engine : std::uint8_t { automatic, literal, literal_set, myers };

Engine parse_engine(const SearchOptions& options) {
  const std::string& name = options.overrides.engine;
  if (name == "auto") return Engine::automatic;
  if (name == "myers") return Engine::myers;
  if (name != "literal" && name != "literal-set") {
    fail(ErrorKind::request, "there is no engine {}; choose auto, literal, literal-set or myers", quote(name));
  }
  if (options.max_errors > 0)
    fail(ErrorKind::request, "engine {} finds only exact matches, so -k must be 0", quote(name));
  return name == "literal" ? Engine::literal : Engine::literal_set;
}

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

// Which variants go together.
struct Assignment {
  std::vector<u32> literals;
  std::map<u32, std::vector<u32>> by_key_length;  // Rounded down to a power of two, so one short key spoils few.
  std::map<u32, std::vector<u32>> by_words;
};

Assignment assign(const Variants& variants, u32 max_errors, Engine engine) {
  Assignment assignment;
  for (u32 variant = 0; variant < variants.count(); ++variant) {
    const u32 length = variants.length(variant);
    const u32 key = longest_key(variants, variant);
    const bool is_too_ambiguous = key < std::min<std::size_t>(length, tuning::kLeastAmbiguousKey) &&
                                  variants.count() > tuning::kMaxSingleLiterals;
    if (max_errors > 0 || engine == Engine::myers || (engine == Engine::automatic && is_too_ambiguous)) {
      assignment.by_words[scanned_words(length, max_errors)].push_back(variant);
    } else if (engine == Engine::literal || key == 0) {
      assignment.literals.push_back(variant);
    } else {
      assignment.by_key_length[std::bit_floor(key)].push_back(variant);
    }
  }
  std::erase_if(assignment.by_key_length, [&](const auto& group) {
    const std::vector<u32>& members = group.second;
    const bool is_small = engine == Engine::automatic && members.size() <= tuning::kMaxSingleLiterals;
    if (is_small) assignment.literals.insert(assignment.literals.end(), members.begin(), members.end());
    return is_small;
  });
  return assignment;
}

}  // namespace

Plan::Plan(const PatternList& patterns, SearchOptions search_options)
    : options(checked(std::move(search_options))),
      budget(options.resources.max_memory),
      variants(patterns, options),
      text_rule(rule_for(variants, options)),
      may_match_line_ends(options.max_errors > 0 || any_symbol_matches(variants, "\r\n")),
      bytes(variants.symbols().size_bytes() + variants.offsets().size_bytes()) {
  Assignment assignment = assign(variants, options.max_errors, parse_engine(options));
  bytes += assignment.literals.size() * sizeof(Group);
  for (const auto& [key_length, members] : assignment.by_key_length) bytes += KeyTable::bytes_needed(members.size());
  budget.require(bytes, "the patterns' tables");

  for (const u32 variant : assignment.literals) {
    groups.emplace_back(LiteralTable(variants, variant));
    nanoseconds_per_byte += tuning::kLiteralCost;
  }
  for (const auto& [key_length, members] : assignment.by_key_length) {
    groups.emplace_back(KeyTable(variants, members));
    nanoseconds_per_byte += tuning::kKeyFilterCost;
  }
  for (auto& [words, members] : assignment.by_words) {
    MyersTable table(variants, std::move(members), options.max_errors, !has_gaps(), budget, bytes);
    bytes += table.masks.size() * sizeof(u32);
    nanoseconds_per_byte +=
        tuning::kMyersWordCost * static_cast<double>(table.members.size() * busy_words(words, options.max_errors));
    groups.emplace_back(std::move(table));
  }
}

}  // namespace warpmatch
