#include "grep/matches.hpp"

#include <algorithm>
#include <tuple>

namespace warpmatch::grep {

void drop_shadowed(std::vector<Candidate>& candidates, u32 max_errors) {
  std::ranges::sort(candidates, {}, [](const Candidate& each) { return std::tuple(each.variant, each.symbols); });
  for (std::size_t left = 0; left < candidates.size(); ++left) {
    Candidate& first = candidates[left];
    for (Candidate& second : std::span(candidates).subspan(left + 1)) {
      const std::size_t distance = second.symbols - first.symbols;
      if (second.variant != first.variant || distance > first.cost + max_errors) break;
      // An empty match is never taken, and goes on shadowing others.
      if (distance <= first.cost + second.cost) (first.cost < second.cost ? second : first).text = {};
    }
  }
}

void take_matches(std::vector<Candidate>& candidates, std::vector<Span>& taken) {
  std::ranges::sort(candidates, {},
                    [](const Candidate& each) { return std::tuple(each.cost, each.text.begin, ~each.text.end); });
  const std::size_t first = taken.size();
  for (auto candidate = candidates.begin(); candidate != candidates.end();) {
    const std::size_t cheaper_end = taken.size();
    std::size_t cheaper = first;
    std::size_t free_from = 0;
    for (const u32 cost = candidate->cost; candidate != candidates.end() && candidate->cost == cost; ++candidate) {
      const Span text = candidate->text;
      while (cheaper < cheaper_end && taken[cheaper].end <= text.begin) ++cheaper;
      if (text.size() == 0 || text.begin < free_from || (cheaper < cheaper_end && taken[cheaper].begin < text.end))
        continue;
      taken.push_back(text);
      free_from = text.end;
    }
    if (cheaper_end > first) std::ranges::sort(std::span(taken).subspan(first), {}, &Span::begin);
  }
  candidates.clear();
}

}  // namespace warpmatch::grep
