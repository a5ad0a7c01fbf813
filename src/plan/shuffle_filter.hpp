// The filter for a small set on a CPU: Teddy (Qiu and others 2021).
//
// Patterns share eight buckets, a bit each. For a few offsets, two tables of 16 bytes say which buckets allow each low
// and each high half of a byte there, and a byte shuffle looks up a whole vector in one instruction.
#pragma once

#include <array>
#include <span>

#include "plan/variants.hpp"

namespace warpmatch {

struct ShuffleFilter {
  static constexpr u32 kMaxProbes = 4;
  static constexpr u32 kMaxOffset = 15;
  struct Probe {
    alignas(16) std::array<u8, 16> low{};
    alignas(16) std::array<u8, 16> high{};
    u32 offset = 0;
  };

  ShuffleFilter(const Variants& variants, std::span<const u32> members, u32 shortest);

  std::array<Probe, kMaxProbes> probes{};
  u32 probe_count;  // 3 or 4.
};

}  // namespace warpmatch
