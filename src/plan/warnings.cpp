#include "plan/warnings.hpp"

#include <algorithm>

#include "base/characters.hpp"
#include "base/fail.hpp"

namespace warpmatch {
namespace {

template <class Test>
bool holds_for_all(const PatternList& patterns, Test test) {
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    if (!test(patterns.text(index))) return false;
  }
  return true;
}

// A few guides may end so by chance, unless they are also too long.
bool include_their_pam(const PatternList& patterns, std::string_view pam) {
  constexpr std::size_t kUsualGuide = 20;
  constexpr std::size_t kBeyondChance = 5;
  const std::size_t least = pam.size() + (patterns.size() < kBeyondChance ? kUsualGuide : 0);
  const auto is_covered = [](char letter, char in_pam) { return (bases_of(letter) & ~bases_of(in_pam)) == 0; };
  return pam.find_first_not_of("Nn") != std::string_view::npos && holds_for_all(patterns, [&](std::string_view text) {
           return text.size() >= least && std::ranges::equal(text.substr(text.size() - pam.size()), pam, is_covered);
         });
}

bool are_longer_than_window(const PatternList& patterns, const SearchOptions& options) {
  const std::int64_t from = options.window.from.value_or(0);
  const std::int64_t to = options.window.to.value_or(from < 0 ? 0 : -1);
  if (from >= 0 && to < 0) return false;
  const std::int64_t width = from < 0 && to > 0 ? std::min(-from, to) : to - from;
  const std::int64_t gaps = options.metric == Metric::edit ? options.max_errors : 0;
  return holds_for_all(patterns, [&](std::string_view text) {
    return std::ranges::count_if(text, begins_code_point) + std::ssize(options.pam) - gaps > width;
  });
}

// Rule files often begin with a long comment.
bool are_whole_rules(const PatternList& patterns) {
  constexpr std::size_t kSample = 1000;
  for (std::size_t index = 0; index < std::min(patterns.size(), kSample) && !patterns.is_binary(); ++index) {
    const std::string_view text = trim(patterns.text(index));
    if (text.ends_with(";)") || text.ends_with("; )")) return text.find("sid:") != std::string_view::npos;
  }
  return false;
}

}  // namespace

std::vector<std::string> warnings_for(const PatternList& patterns, const SearchOptions& options) {
  if (patterns.size() == 0) return {"there are no patterns, so nothing can be found"};
  std::vector<std::string> warnings;
  if (include_their_pam(patterns, options.pam))
    warnings.push_back(formatted("every pattern already ends in the PAM {}; give guides without it", options.pam));
  if (are_longer_than_window(patterns, options))
    warnings.emplace_back("the window is too short for every pattern, so nothing can be found");
  if (are_whole_rules(patterns))
    warnings.emplace_back("the patterns look like whole rules; give --patterns-as snort to search for their contents");
  // Headers such as `>guide 1` and `>guide 2` come one after another.
  for (std::size_t index = 1; index < patterns.size(); ++index) {
    if (patterns.name(index) == patterns.name(index - 1) && patterns.text(index) != patterns.text(index - 1)) {
      warnings.push_back(formatted("different patterns are called {}; in FASTA a name ends at the first space",
                                   quote(patterns.name(index))));
      break;
    }
  }
  return warnings;
}

}  // namespace warpmatch
