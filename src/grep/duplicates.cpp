#include "grep/duplicates.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "base/limits.hpp"

namespace warpmatch::grep {
namespace {

std::vector<bool> find_repeats(const PatternList& patterns) {
  struct Entry {
    std::uint32_t tag = 0;
    std::uint32_t pattern = 0;  // From 1; 0 if it is free.
  };
  std::vector<Entry> table(std::bit_ceil(2 * patterns.size()));
  std::vector<bool> is_repeat(patterns.size());
  for (std::uint32_t index = 0; index < patterns.size(); ++index) {
    const std::string_view text = patterns.text(index);
    const std::uint64_t hash = std::hash<std::string_view>()(text);
    const auto tag = static_cast<std::uint32_t>(hash >> 32);
    const auto is_other = [&](Entry entry) {
      return entry.pattern != 0 && (entry.tag != tag || patterns.text(entry.pattern - 1) != text ||
                                    patterns.ignores_case(entry.pattern - 1) != patterns.ignores_case(index));
    };
    std::size_t place = hash & (table.size() - 1);
    while (is_other(table[place])) place = (place + 1) & (table.size() - 1);
    is_repeat[index] = std::exchange(table[place], {tag, index + 1}).pattern != 0;
  }
  return is_repeat;
}

}  // namespace

PatternList without_duplicates(PatternList patterns) {
  if (patterns.size() > kMaxPatternBytes) return patterns;  // The plan refuses them.
  const std::vector<bool> is_repeat = find_repeats(patterns);
  if (std::ranges::count(is_repeat, true) == 0) return patterns;
  PatternList distinct;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    if (is_repeat[index]) continue;
    const std::string_view text = patterns.text(index);
    distinct.add(text, patterns.name(index) == text ? "" : patterns.name(index),
                 patterns.ignores_case(index) ? Case::ignored : Case::as_searched);
  }
  return distinct;
}

}  // namespace warpmatch::grep
