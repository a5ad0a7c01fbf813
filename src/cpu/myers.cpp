// Myers' bit vectors (core/myers.hpp) in SIMD lanes.
//
// With many variants, each lane has its own and all read the same text. With few, all lanes have the same variant and
// each reads its own stretch of the text. The lanes share one cut-off: a word is awake while any of them needs it.
// Worst case: every word is awake, for text x variants x words / lanes steps.
#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/isa.hpp"
#include "cpu/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/myers.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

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
struct Assignment {
  u32 steps = 0;
  std::array<u32, kLanes> members{};
  std::array<u32, kLanes> starts{};
  std::array<Range, kLanes> ranges{};
};

// The masks for lanes that have a variant each.
class PackReader {
 public:
  PackReader(const MyersView& table, const cpu::Scan& scan, const Assignment& lanes)
      : text_(scan.text + lanes.starts[0]),
        last_(scan.size - 1 - lanes.starts[0]),
        class_of_(table.class_of),
        masks_(table.masks + mask_index(table, lanes.members[0], 0, 0)),
        class_stride_(std::size_t{table.words} * MyersTable::kPackWidth) {}

  HWY_INLINE void seek(u32 step) {
    HWY_UNROLL(4)
    for (u32 i = 0; i < kCutoffSteps; ++i)
      rows_[i] = masks_ + (class_of_[text_[std::min(step + i, last_)]] * class_stride_);
  }
  [[nodiscard]] HWY_INLINE Vector masks(u32 i, std::size_t word) const {
    return hn::LoadU(kWords, rows_[i] + (word * MyersTable::kPackWidth));
  }

 private:
  const u8* text_;
  u32 last_;
  const u8* class_of_;
  const u32* masks_;
  std::size_t class_stride_;
  std::array<const u32*, kCutoffSteps> rows_{};
};

// The masks for lanes that have a stretch each. All steps lie inside the text.
class StretchReader {
 public:
  StretchReader(const MyersView& table, const u8* text, const Assignment& lanes)
      : starts_(hn::BitCast(kSigned, hn::LoadU(kWords, lanes.starts.data()))),
        words_(hn::Set(kWords, table.words)),
        text_(text),
        masks_(table.masks + mask_index(table, lanes.members[0], 0, 0)),
        is_one_word_(table.words == 1) {}

  HWY_INLINE void seek(u32 step) {
    Vector bytes = hn::GatherOffset(kWords, reinterpret_cast<const u32*>(text_ + step), starts_);
    HWY_UNROLL(4)
    for (auto& rows : rows_) {
      const Vector byte = hn::And(bytes, hn::Set(kWords, 0xFF));
      rows = hn::BitCast(kSigned, is_one_word_ ? byte : hn::Mul(byte, words_));
      bytes = hn::ShiftRight<8>(bytes);
    }
  }
  [[nodiscard]] HWY_INLINE Vector masks(u32 i, std::size_t word) const {
    return hn::GatherIndex(kWords, masks_ + word, rows_[i]);
  }

 private:
  hn::Vec<SignedWords> starts_;
  Vector words_;
  hn::Vec<SignedWords> rows_[kCutoffSteps]{};
  const u8* text_;
  const u32* masks_;
  bool is_one_word_;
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

HWY_NOINLINE void report_lanes(const MyersView& table, const Assignment& lanes, u32 step, const u32* costs, u64 bits,
                               cpu::Scan& scan) {
  for (; bits != 0; bits &= bits - 1) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
    const u32 position = lanes.starts[lane] + step + 1;
    if (!owns(lanes.ranges[lane], position)) continue;
    End end{position, table.variants[lanes.members[lane]], costs[lane]};
    end.cost = confirmed_cost(table, scan.patterns, scan.text, end);
    if (end.cost <= table.max_errors) scan.report(end);
  }
}

template <bool kIsLong, class Reader>
HWY_INLINE void scan_words(const MyersView& table, const Assignment& lanes, Reader reader, cpu::Scan& scan) {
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
void scan_lanes(const MyersView& table, const Assignment& lanes, Reader reader, cpu::Scan& scan) {
  table.words > 1 ? scan_words<true>(table, lanes, reader, scan) : scan_words<false>(table, lanes, reader, scan);
}

void scan_packs(const MyersView& table, cpu::Scan& scan) {
  Assignment lanes;
  lanes.starts.fill(subtract_to_zero(scan.range.from, table.warm_up));
  lanes.steps = scan.range.to - lanes.starts[0];
  for (u32 first = 0; first < table.count; first += kLanes) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const bool is_spare = first + lane >= table.count;
      lanes.members[lane] = is_spare ? first : first + lane;
      lanes.ranges[lane] = is_spare ? Range{} : scan.range;
    }
    scan_lanes(table, lanes, PackReader(table, scan, lanes), scan);
  }
}

void scan_stretches(const MyersView& table, cpu::Scan& scan) {
  // An odd number of cache lines apart, the lanes use different cache sets.
  u32 stretch = divide_up(scan.range.to - scan.range.from, kLanes);
  if (stretch > kCacheLine * kCacheLine / 4) stretch = (divide_up(stretch, kCacheLine) | 1) * kCacheLine;
  Assignment lanes;
  lanes.steps = round_up(std::min(stretch + table.warm_up, scan.size), kCutoffSteps);
  std::vector<u8> padded;
  if (scan.size < lanes.steps) {
    padded.resize(lanes.steps);
    std::copy_n(scan.text, scan.size, padded.begin());
  }
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 from = std::min(scan.range.from + (lane * stretch), scan.range.to);
    lanes.ranges[lane] = {from, std::min(from + stretch, scan.range.to)};
    lanes.starts[lane] = std::min(subtract_to_zero(from, table.warm_up), subtract_to_zero(scan.size, lanes.steps));
  }
  for (u32 member = 0; member < table.count; ++member) {
    lanes.members.fill(member);
    scan_lanes(table, lanes, StretchReader(table, padded.empty() ? scan.text : padded.data(), lanes), scan);
  }
}

void scan_myers(const MyersView& table, cpu::Scan& scan) {
  table.width > 1 ? scan_packs(table, scan) : scan_stretches(table, scan);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const MyersTable& table, Scan& scan) { WM_DISPATCH(scan_myers)(table.view(), scan); }
}  // namespace warpmatch
#endif
