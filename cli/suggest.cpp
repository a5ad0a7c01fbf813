#include "suggest.hpp"

#include <algorithm>
#include <vector>

namespace warpmatch::cli {
namespace {

// Edit distance, with a swap of neighbours as one slip.
std::size_t slips_between(std::string_view given, std::string_view name) {
  std::vector cost(given.size() + 1, std::vector<std::size_t>(name.size() + 1));
  for (std::size_t i = 0; i <= given.size(); ++i) {
    for (std::size_t j = 0; j <= name.size(); ++j) {
      cost[i][j] = i == 0 || j == 0 ? i + j
                                    : std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                                cost[i - 1][j - 1] + (given[i - 1] == name[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && given[i - 1] == name[j - 2] && given[i - 2] == name[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

}  // namespace

std::string suggest(std::string_view given, std::span<const std::string_view> names, std::string_view prefix) {
  constexpr std::size_t kLettersPerSlip = 3;
  constexpr std::size_t kLongestName = 40;
  if (given.size() < 2 || given.size() > kLongestName) return {};
  std::size_t fewest = given.size() / kLettersPerSlip;
  std::string closest;
  for (const std::string_view name : names) {
    const bool is_part = given.size() > kLettersPerSlip && name.find(given) != std::string_view::npos;
    const std::size_t slips = name.starts_with(given) ? 0 : is_part ? 1 : slips_between(given, name);
    if (slips < fewest) closest.clear();
    if (slips <= fewest) closest.append(closest.empty() ? "" : " or ").append(prefix).append(name);
    fewest = std::min(fewest, slips);
  }
  return closest.empty() ? closest : "; did you mean " + closest + "?";
}

}  // namespace warpmatch::cli
