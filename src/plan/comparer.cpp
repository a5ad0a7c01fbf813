#include "plan/comparer.hpp"

#include <algorithm>

#include "plan/compare_tuning.hpp"

namespace warpmatch {

std::vector<Bundle> bundles_of(std::span<const Segment> right, std::size_t width) {
  std::vector<Bundle> bundles;
  for (std::size_t first = 0; first < right.size(); first += width) {
    const auto members = right.subspan(first, std::min(width, right.size() - first));
    const auto [earliest, latest] = std::ranges::minmax(members, {}, &Segment::index);
    bundles.push_back({members.front().size, members.back().size, earliest.index, latest.index});
  }
  return bundles;
}

Route route_for(std::span<const Segment> left, std::span<const Bundle> bundles, const Crossing& job, bool is_indel) {
  const auto first_as_long = [&](u32 size) {
    return static_cast<u32>(std::ranges::lower_bound(bundles, size, {}, &Bundle::longest) - bundles.begin());
  };
  if (job.matrix != nullptr) return {0, 0, static_cast<u32>(bundles.size())};
  const u32 longest = left.back().size;
  const u32 shortest = left.front().size;
  u32 most = bundles.back().longest;
  const auto limit_with = [&](u32 size) { return job.limits[ratio_length(is_indel, longest, std::min(size, most))]; };
  while (most > longest && most - longest > limit_with(most)) --most;
  const auto beyond = std::ranges::upper_bound(bundles, most, {}, &Bundle::shortest);
  return {first_as_long(shortest - std::min(shortest, limit_with(shortest))), first_as_long(shortest),
          static_cast<u32>(beyond - bundles.begin())};
}

std::size_t most_parts(const Crossing& job, std::size_t bundles) {
  if (job.top == 0) return bundles;
  const std::size_t affordable = job.capacity / (job.left.size() * job.top);
  return std::clamp<std::size_t>(std::min(affordable, job.right.size() / (tuning::kRightsPerKept * job.top)), 1,
                                 bundles);
}

void take_links(std::span<u64> keys, u32 top, std::span<const Segment> left, std::vector<Link>& links) {
  const std::size_t share = keys.size() / left.size();
  for (std::size_t member = 0; member < left.size(); ++member) {
    const std::span<u64> own = keys.subspan(member * share, share);
    for (const u64 key : own.subspan(top)) {
      if (key < own.front()) Best{own.data(), top}.replace_worst(key);
    }
    for (const u64 key : own.first(top)) {
      if (key != Best::kNone) links.push_back({left[member].index, static_cast<u32>(key), static_cast<u32>(key >> 32)});
    }
  }
}

}  // namespace warpmatch
