// How a filter on a CPU hands a stretch of text to the automata, and takes up the search again after it.
#pragma once

#include <algorithm>

#include "cpu/engines.hpp"

namespace warpmatch::cpu {

// The steps that a filter may still take. It earns them by advancing.
class Allowance {
 public:
  Allowance(const Fallback* fallback, u32 start)
      : fallback_(fallback),
        position_(start),
        advance_(tuning::kStepsInAdvance + (fallback != nullptr ? fallback->longest() / tuning::kComparedPerStep : 0)),
        steps_(advance_) {}

  // False if the filter, which has come as far as `position`, must give way.
  WM_INLINE bool spend(u32 steps, u32 position) { return (steps_ -= steps) >= 0 || renew(position); }

 private:
  bool renew(u32 position);

  const Fallback* fallback_;
  u32 position_;
  i64 advance_;
  i64 steps_;
};

// Reports the matches that start at `start` or later, and end in the scan's range by `to`.
void run_automata(const Fallback& fallback, u32 start, u32 to, Scan& scan);

// filter(first, last, allowance) reports the matches that start in [first, last), or in as much of that as it returns.
template <class Filter>
WM_INLINE void filter_or_give_way(const Fallback* fallback, u32 shortest, u32 longest, Scan& scan, Filter filter) {
  const Range whole = scan.range;
  const u32 last = subtract_to_zero(whole.to + 1, shortest);
  u64 stretch = std::max(u64{tuning::kLeastFallbackStretch}, u64{tuning::kFallbackStretchPerWarmUp} * longest);
  for (u32 start = subtract_to_zero(whole.from + 1, longest); start < last && scan.range.from < whole.to;
       stretch *= 2) {
    Allowance allowance(fallback, start);
    if (start = filter(start, last, allowance); start >= last) break;
    const u32 from = std::max(start, scan.range.from);
    const auto to = static_cast<u32>(std::min(from + stretch, u64{whole.to}));
    run_automata(*fallback, start, to, scan);
    scan.given_way += to - from;
    scan.range.from = to;
    start = std::max(start, subtract_to_zero(to + 1, longest));
  }
  scan.range = whole;
}

}  // namespace warpmatch::cpu
