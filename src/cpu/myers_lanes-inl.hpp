// Myers' bit vectors (core/myers.hpp) in SIMD lanes, each with its own variant and place in the text. A reader fetches
// their masks. The lanes share one cut-off: a word is awake while any of them needs it.
// This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_CPU_MYERS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_MYERS_LANES_INL
#undef WM_CPU_MYERS_LANES_INL
#else
#define WM_CPU_MYERS_LANES_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/simd-inl.hpp"
#include "cpu/engines.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

constexpr Words kWords;
constexpr SignedWords kSigned;
constexpr auto kLanes = static_cast<u32>(hn::MaxLanes(kWords));
using Vector = hn::Vec<Words>;

struct LaneDeltas {
  Vector plus;
  Vector minus;
};

// `advance` of core/myers.hpp, for each lane. Nothing lies above the first word.
template <bool kIsFirst>
HWY_INLINE void advance_lanes(LaneDeltas& vertical, Vector matching_rows, LaneDeltas& horizontal) {
  const Vector plus_above = kIsFirst ? hn::Zero(kWords) : hn::ShiftRight<31>(horizontal.plus);
  const Vector minus_above = kIsFirst ? hn::Zero(kWords) : hn::ShiftRight<31>(horizontal.minus);
  const Vector free_from_left = hn::Or(matching_rows, vertical.minus);
  const Vector free = hn::Or(matching_rows, minus_above);
  const Vector sum = hn::Add(hn::And(free, vertical.plus), vertical.plus);
  horizontal.plus = hn::Or(vertical.minus, hn::Not(hn::Or3(sum, vertical.plus, free)));
  horizontal.minus = hn::And(vertical.plus, hn::Or(hn::Xor(sum, vertical.plus), free));
  const Vector plus = hn::Or(hn::Add(horizontal.plus, horizontal.plus), plus_above);
  const Vector minus = hn::Or(hn::Add(horizontal.minus, horizontal.minus), minus_above);
  vertical.plus = hn::Or(minus, hn::Not(hn::Or(free_from_left, plus)));
  vertical.minus = hn::And(plus, free_from_left);
}

HWY_INLINE u64 lanes_below(Vector values, u32 limit) {
  return bits_of(kSigned, hn::Lt(hn::BitCast(kSigned, values), hn::Set(kSigned, static_cast<int>(limit))));
}

// What each lane searches. Step s reads the text at start + s.
struct Lanes {
  u32 steps = 0;
  std::array<u32, kLanes> members{};
  std::array<u32, kLanes> starts{};
  std::array<Range, kLanes> ranges{};
};

// The words below the first, and the cut-off.
class LowerWords {
 public:
  explicit LowerWords(const MyersView& table)
      : words_(table.words), threshold_(table.max_errors + kCutoffSteps), state_(std::size_t{2} * kLanes * words_) {}

  [[nodiscard]] bool all_awake() const { return awake_ == words_; }

  // `cost` is always that of the last row that is awake.
  HWY_INLINE void wake(Vector& cost) {
    while (awake_ < words_ && lanes_below(cost, threshold_) != 0) {
      store(awake_++, {hn::Set(kWords, ~0U), hn::Zero(kWords)});
      cost = hn::Add(cost, hn::Set(kWords, kWordRows));
    }
  }

  template <class Reader>
  HWY_INLINE void advance(const Reader& reader, LaneDeltas (&horizontal)[kCutoffSteps]) {
    for (std::size_t word = 1; word < awake_; ++word) {
      LaneDeltas vertical = load(word);
      HWY_UNROLL(4)
      for (u32 i = 0; i < kCutoffSteps; ++i) advance_lanes<false>(vertical, reader.masks(i, word), horizontal[i]);
      store(word, vertical);
    }
  }

  HWY_INLINE void put_to_sleep(Vector& cost) {
    for (; awake_ > 1; --awake_) {
      const LaneDeltas vertical = load(awake_ - 1);
      const Vector least = hn::Sub(cost, hn::PopulationCount(vertical.plus));
      if (lanes_below(least, threshold_) != 0) break;
      cost = hn::Add(least, hn::PopulationCount(vertical.minus));
    }
  }

 private:
  [[nodiscard]] HWY_INLINE LaneDeltas load(std::size_t word) const {
    return {hn::LoadU(kWords, &state_[2 * word * kLanes]), hn::LoadU(kWords, &state_[((2 * word) + 1) * kLanes])};
  }
  HWY_INLINE void store(std::size_t word, LaneDeltas vertical) {
    hn::StoreU(vertical.plus, kWords, &state_[2 * word * kLanes]);
    hn::StoreU(vertical.minus, kWords, &state_[((2 * word) + 1) * kLanes]);
  }

  std::size_t words_;
  u32 threshold_;
  std::size_t awake_ = 1;
  std::vector<u32> state_;
};

HWY_NOINLINE inline void report_lanes(const MyersView& table, const Lanes& lanes, u32 step, const u32* costs, u64 bits,
                                      cpu::Scan& scan) {
  for (; bits != 0; bits &= bits - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
    const u32 position = lanes.starts[lane] + step + 1;
    if (owns(lanes.ranges[lane], position))
      scan.report_if_confirmed(table, {position, table.variants[lanes.members[lane]], costs[lane]});
  }
}

template <bool kIsLong, class Reader>
HWY_INLINE void scan_words(const MyersView& table, const Lanes& lanes, Reader reader, cpu::Scan& scan) {
  constexpr u32 kStepsBetweenSleeps = 16;
  std::array<u32, kLanes> values{};
  for (u32 lane = 0; lane < kLanes; ++lane) {
    values[lane] =
        ~0U << (kWordRows - first_word_rows(table, length_of(scan.patterns, table.variants[lanes.members[lane]])));
  }
  LaneDeltas first{hn::LoadU(kWords, values.data()), hn::Zero(kWords)};
  Vector cost = hn::PopulationCount(first.plus);
  LowerWords lower(table);
  const u32 limit = table.max_errors + 1;
  for (u32 step = 0; step < lanes.steps; step += kCutoffSteps) {
    reader.seek(step);
    LaneDeltas horizontal[kCutoffSteps]{};
    HWY_UNROLL(4)
    for (u32 i = 0; i < kCutoffSteps; ++i) advance_lanes<true>(first, reader.masks(i, 0), horizontal[i]);
    if constexpr (kIsLong) {
      if (step % kStepsBetweenSleeps == 0) lower.put_to_sleep(cost);
      lower.wake(cost);
      lower.advance(reader, horizontal);
    }
    HWY_UNROLL(4)
    for (u32 i = 0; i < kCutoffSteps; ++i) {
      cost = hn::Sub(hn::Add(cost, hn::ShiftRight<31>(horizontal[i].plus)), hn::ShiftRight<31>(horizontal[i].minus));
      if (const u64 bits = lanes_below(cost, limit); HWY_UNLIKELY(bits != 0) && lower.all_awake()) {
        hn::StoreU(cost, kWords, values.data());
        report_lanes(table, lanes, step + i, values.data(), bits, scan);
      }
    }
  }
}

template <class Reader>
void scan_lanes(const MyersView& table, const Lanes& lanes, Reader reader, cpu::Scan& scan) {
  table.words > 1 ? scan_words<true>(table, lanes, reader, scan) : scan_words<false>(table, lanes, reader, scan);
}

// The text, or a copy in `padded` if it has fewer bytes than there are steps.
inline const u8* text_for(const cpu::Scan& scan, u32 steps, std::vector<u8>& padded) {
  if (scan.size >= steps) return scan.text;
  padded.resize(steps);
  std::copy_n(scan.text, scan.size, padded.begin());
  return padded.data();
}

// Where a lane begins that has warmed up by `from`, and whose steps all lie in the text.
inline u32 start_for(const MyersView& table, const cpu::Scan& scan, u32 steps, u32 from) {
  return std::min(subtract_to_zero(from, table.warm_up), subtract_to_zero(scan.size, steps));
}

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
