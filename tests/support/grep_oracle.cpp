#include "support/grep_oracle.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "support/oracle.hpp"

namespace warpmatch::test {
namespace {

struct Substring {
  std::size_t cost;
  std::size_t begin;
  std::size_t end;
};

// Beyond ASCII, the tests use letters and the euro sign.
bool is_in_word(const std::string& symbol) {
  if (symbol.size() > 1) return symbol != "€";
  return symbol == "_" || std::isalnum(static_cast<unsigned char>(symbol[0])) != 0;
}

void add_substrings(const std::string& pattern, const std::string& record, const GrepOptions& options,
                    std::vector<Substring>& found) {
  const SearchOptions& search = options.search;
  const std::vector<std::string> wanted = symbols_of(pattern, search.alphabet);
  const std::vector<std::string> text = symbols_of(record, search.alphabet);
  std::vector<std::size_t> offsets{0};
  for (const std::string& symbol : text) offsets.push_back(offsets.back() + symbol.size());
  const auto is_bounded = [&](std::size_t begin, std::size_t end) {
    if (options.extent == Extent::record) return begin == 0 && end == text.size();
    return options.extent == Extent::anywhere ||
           ((begin == 0 || !is_in_word(text[begin - 1])) && (end == text.size() || !is_in_word(text[end])));
  };
  const std::size_t gap = search.metric == Metric::edit ? 1 : 1000;
  for (std::size_t begin = 0; begin <= text.size(); ++begin) {
    std::vector<std::size_t> costs;  // Against each prefix of the pattern.
    for (std::size_t i = 0; i <= wanted.size(); ++i) costs.push_back(i * gap);
    for (std::size_t end = begin;; ++end) {
      if (costs.back() <= search.max_errors && is_bounded(begin, end))
        found.push_back({costs.back(), offsets[begin], offsets[end]});
      if (end == text.size() || std::ranges::min(costs) > search.max_errors) break;
      std::vector<std::size_t> next{costs[0] + gap};
      for (std::size_t i = 1; i <= wanted.size(); ++i)
        next.push_back(std::min({costs[i - 1] + (symbols_match(text[end], wanted[i - 1], search) ? 0 : 1),
                                 costs[i] + gap, next[i - 1] + gap}));
      costs = next;
    }
  }
}

}  // namespace

std::optional<Places> grep_oracle(const std::vector<std::string>& patterns, const std::string& record,
                                  const GrepOptions& options) {
  std::vector<Substring> found;
  for (const std::string& pattern : patterns) {
    add_substrings(pattern, record, options, found);
    if (options.search.alphabet == Alphabet::dna) add_substrings(reverse_complement(pattern), record, options, found);
  }
  if (found.empty()) return std::nullopt;
  if (options.extent == Extent::anywhere) {
    found.clear();
    for (const Row& site : oracle({patterns, {record}, options.search}))
      found.push_back({site.hit.cost, site.hit.start, site.hit.end});
  }
  std::ranges::sort(found, {}, [](const Substring& each) { return std::tuple(each.cost, each.begin, ~each.end); });
  Places taken;
  for (const Substring& each : found) {
    const auto overlaps = [&](const auto& other) { return each.begin < other.second && other.first < each.end; };
    if (each.begin < each.end && std::ranges::none_of(taken, overlaps)) taken.emplace_back(each.begin, each.end);
  }
  std::ranges::sort(taken);
  return taken;
}

}  // namespace warpmatch::test
