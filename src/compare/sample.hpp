// A few of a list's strings, for estimates. They are at no fixed stride, which a list's own rhythm could match.
#pragma once

#include <algorithm>
#include <random>
#include <span>
#include <vector>

#include "core/pairs.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch::compare {

struct Sample {
  // Empty strings take no work, and are left out.
  explicit Sample(std::span<const Segment> list) {
    const auto filled = list.size() - static_cast<std::size_t>(std::ranges::count(list, 0U, &Segment::size));
    const std::size_t step = divide_up(filled + 1, tuning::kSampledLefts);
    std::minstd_rand random;
    std::size_t seen = 0;
    std::size_t next = 0;
    for (const Segment& text : list) {
      if (text.size == 0 || seen++ < next) continue;
      strings.push_back(text);
      next = (strings.size() * step) + (random() % step);
    }
    weight = static_cast<double>(filled) / static_cast<double>(std::max<std::size_t>(strings.size(), 1));
  }

  std::vector<Segment> strings;
  double weight = 0;  // The strings that each stands for.
};

}  // namespace warpmatch::compare
