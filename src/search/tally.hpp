// How much each device has scanned.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace warpmatch {

constexpr int kCpuOrdinal = -1;

struct Work {
  std::uint64_t bytes = 0;
  double began = 0;
  double ended = 0;
  std::uint64_t given_way = 0;

  void add(const Work& other) {
    began = ended == 0 ? other.began : std::min(began, other.began);
    ended = std::max(ended, other.ended);
    bytes += other.bytes;
    given_way += other.given_way;
  }
};

// By the GPU's ordinal, or kCpuOrdinal.
using Tally = std::map<int, Work>;

}  // namespace warpmatch
