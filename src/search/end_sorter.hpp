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
    sorted.assign(ends.begin(), ends.end());
    if (std::ranges::is_sorted(ends, {}, kOrder)) return;
    const auto [least, greatest] = std::ranges::minmax(ends, {}, &End::position);
    const u32 first = least.position;
    const auto shift = std::bit_width((greatest.position - first) / ends.size());
    const auto bucket_of = [&](End end) { return (end.position - first) >> shift; };

    next_.assign(bucket_of(greatest) + 1, 0);
    for (const End end : ends) ++next_[bucket_of(end)];
    std::exclusive_scan(next_.begin(), next_.end(), next_.begin(), 0U);
    for (const End end : ends) sorted[next_[bucket_of(end)]++] = end;
    u32 begin = 0;
    for (const u32 end : next_) {
      if (end - begin > 1) std::ranges::sort(std::span(sorted).subspan(begin, end - begin), {}, kOrder);
      begin = end;
    }
  }

 private:
  static constexpr auto kOrder = [](End end) { return (u64{end.position} << 32) | end.variant; };

  std::vector<u32> next_;
};

}  // namespace warpmatch
