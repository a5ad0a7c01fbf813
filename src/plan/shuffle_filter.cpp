#include "plan/shuffle_filter.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "plan/tuning.hpp"

namespace warpmatch {

ShuffleFilter::ShuffleFilter(const Variants& variants, std::span<const u32> members, u32 shortest)
    : probe_count(members.size() <= tuning::kMostForThreeShuffles || shortest < kMaxProbes ? 3 : kMaxProbes) {
  constexpr std::size_t kBuckets = 8;
  std::vector<u32> offsets(std::min(shortest, kMaxOffset + 1));
  std::iota(offsets.begin(), offsets.end(), 0);
  std::array<float, kMaxOffset + 1> frequencies{};
  for (const u32 variant : members) {
    for (const u32 offset : offsets) frequencies[offset] += variants.frequency(variants[variant][offset]);
  }
  std::ranges::sort(offsets, {}, [&](u32 offset) { return std::pair(frequencies[offset], offset); });

  // Patterns that are alike share a bucket, which then allows few bytes that none of them has.
  std::vector<u32> sorted(members.begin(), members.end());
  std::ranges::sort(sorted, {}, [&](u32 variant) { return variants.spelling(variant).substr(offsets.front()); });
  for (u32 index = 0; index < probe_count; ++index) {
    Probe& probe = probes[index];
    probe.offset = offsets[index % offsets.size()];
    for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
      const ByteTest test = variants.test_at(sorted[rank], probe.offset);
      const auto bucket = static_cast<u8>(1U << (rank * kBuckets / sorted.size()));
      for (u32 half = 0; half < 16; ++half) {
        if (((half ^ test.value) & test.mask & 0x0F) == 0) probe.low[half] |= bucket;
        if ((((half << 4) ^ test.value) & test.mask & 0xF0) == 0) probe.high[half] |= bucket;
      }
    }
  }
}

}  // namespace warpmatch
