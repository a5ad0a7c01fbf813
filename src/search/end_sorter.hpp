// Puts ends in output order: a counting sort on the top bits of the position, then a plain sort of each bucket.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "core/types.hpp"

namespace warpmatch {

class EndSorter {
 public:
  void sort(std::span<const End> ends, std::vector<End>& sorted) {
    if (std::ranges::is_sorted(ends, {}, kOrder)) return sorted.assign(ends.begin(), ends.end());
    u32 first = ~0U;
    u32 last = 0;
    for (const End end : ends) {
      first = std::min(first, end.position);
      last = std::max(last, end.position);
    }
    const auto shift = std::bit_width((last - first) / ends.size() / 2);
    const auto bucket_of = [&](End end) { return (end.position - first) >> shift; };

    next_.assign(((last - first) >> shift) + 1, 0);
    for (const End end : ends) ++next_[bucket_of(end)];
    std::exclusive_scan(next_.begin(), next_.end(), next_.begin(), 0U);
    sorted.resize(ends.size());
    for (const End end : ends) sorted[next_[bucket_of(end)]++] = end;
    // Most buckets hold one end or none, so only those with two out of order are visited.
    for (auto at = sorted.begin(); (at = std::ranges::is_sorted_until(at, sorted.end(), {}, kOrder)) != sorted.end();) {
      const u32 bucket = bucket_of(*at);
      const auto begin = sorted.begin() + (bucket == 0 ? 0 : next_[bucket - 1]);
      at = std::ranges::sort(begin, sorted.begin() + next_[bucket], {}, kOrder);
    }
  }

 private:
  static constexpr auto kOrder = [](End end) { return (u64{end.position} << 32) | end.variant; };

  std::vector<u32> next_;
};

}  // namespace warpmatch
