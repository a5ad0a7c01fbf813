// The greatest cost that a pair of two sizes may have.
#pragma once

#include <algorithm>
#include <optional>

#include "core/pairs.hpp"
#include "warpmatch/compare.hpp"

namespace warpmatch::compare {

struct Allowance {
  // Of a `ratio_length`. It never falls, and rises by at most one a symbol.
  [[nodiscard]] u32 of_length(u32 length) const {
    __extension__ using Wide = unsigned __int128;
    if (!ratio) return most;
    return std::min(most,
                    static_cast<u32>(Wide{length} * (ratio->denominator - ratio->numerator) / ratio->denominator));
  }
  [[nodiscard]] u32 of(u32 one, u32 other) const {
    return of_length(ratio_length(metric == Metric::indel, one, other));
  }
  [[nodiscard]] bool admits(u32 one, u32 other) const {
    return gap_between(one, other) <= (metric == Metric::hamming ? 0 : of(one, other));
  }

  // Of things in the order of their `size`, those that it admits beside this size. They lie together.
  template <class Sized>
  [[nodiscard]] std::span<const Sized> among(std::span<const Sized> sorted, u32 size) const {
    const auto first = std::ranges::partition_point(
        sorted, [&](const Sized& other) { return other.size < size && !admits(size, other.size); });
    return {first,
            std::partition_point(first, sorted.end(), [&](const Sized& other) { return admits(size, other.size); })};
  }

  Metric metric;
  u32 most;
  std::optional<Ratio> ratio{};
};

}  // namespace warpmatch::compare
