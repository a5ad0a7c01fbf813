// Scores of queries against a bundle of targets, one to each lane (SWIPE; Rognes 2011).
//
// A few columns at a time go down all the query's rows in registers. Sums do not saturate, since Intel's cores give
// those the one port that the maxima need. Instead 0 is held above the least value, and the best score shows an
// overflow, since it passes through the top of the range first.
#include <algorithm>
#include <limits>

#include "base/arithmetic.hpp"
#include "base/isa.hpp"
#include "base/stop.hpp"
#include "cpu/scorer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/score_lanes.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

template <class Value, bool kIsLocal>
class BundleScorer {
  using Tag = hn::CappedTag<Value, 64 / sizeof(Value)>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr std::size_t kLanes = hn::MaxLanes(kTag);
  static constexpr std::size_t kColumns = HWY_TARGET == HWY_AVX3 ? 8 : 4;  // Two registers each.
  static constexpr std::size_t kStep = kColumns * kLanes;

 public:
  BundleScorer(const cpu::Texts& texts, std::span<const Segment> targets)
      : texts_(texts),
        scoring_(texts.scoring),
        scheme_(scoring_.scheme),
        targets_(targets),
        columns_(round_up<u32>(targets.front().size, kColumns)),
        letters_(std::size_t{columns_} * kLanes, affine::kPadding) {
    constexpr u32 kCached = 256;  // Columns.
    for (u32 from = 0; from < columns_; from += kCached) {
      for (std::size_t lane = 0; lane < targets.size(); ++lane) {
        const u8* const bytes = texts.targets + targets[lane].begin;
        const u32 to = std::min(from + kCached, targets[lane].size);
        u8* const out = letters_.data() + lane;
        for (std::size_t column = from; column < to; ++column)
          out[column * kLanes] = texts.scoring.codes[bytes[column]];
      }
    }
    for (u32 query = 0; query < scoring_.code_count; ++query) {
      for (u32 target = 0; target < scoring_.code_count; ++target)
        by_query_[query][target] = static_cast<u8>(scoring_.scores[(target * affine::kCodes) + query]);
    }
  }

  void score(const Segment& query, int* scores) {
    if (!cpu::fits_lanes(scoring_, sizeof(Value), query.size, targets_.front().size)) return;
    zero_ = std::numeric_limits<Value>::min() + scheme_.depth(scoring_.mode, query.size, columns_);
    begin(query);
    const auto too_high = static_cast<Value>(std::numeric_limits<Value>::max() - scheme_.most);
    const auto has_target = hn::FirstN(kTag, targets_.size());
    Vector best = held(left_of(query.size));
    for (u32 column = 0; column < columns_; column += kColumns) {
      stop_if_asked();
      build_profile(column);
      best = fill_columns(column, best);
      if (kIsLocal && hn::AllFalse(kTag, hn::AndNot(hn::Gt(best, hn::Set(kTag, too_high)), has_target))) return;
    }
    std::array<Value, kLanes> bests{};
    hn::StoreU(best, kTag, bests.data());
    for (std::size_t lane = 0; lane < targets_.size(); ++lane) {
      if (!kIsLocal || bests[lane] <= too_high) scores[lane] = static_cast<int>(bests[lane] - zero_);
    }
  }

 private:
  // The cell to the left, and the gap along the row.
  struct alignas(sizeof(Vector)) Row {
    std::array<Value, kLanes> left;
    std::array<Value, kLanes> across;
  };

  [[nodiscard]] Vector held(i64 score) const { return hn::Set(kTag, static_cast<Value>(score + zero_)); }
  [[nodiscard]] i64 left_of(u32 row) const { return kIsLocal ? 0 : -scheme_.gap(row); }
  static Vector widened(const u8* bytes) {
    const auto narrow = hn::LoadU(hn::Rebind<std::int8_t, Tag>(), reinterpret_cast<const std::int8_t*>(bytes));
    if constexpr (sizeof(Value) == 1) {
      return narrow;
    } else {
      return hn::PromoteTo(kTag, narrow);
    }
  }

  void begin(const Segment& query) {
    rows_.resize(query.size);
    offsets_.resize(query.size);
    used_codes_ = 0;
    for (u32 row = 0; row < query.size; ++row) {
      const u32 code = scoring_.codes[texts_.queries[query.begin + row]];
      used_codes_ |= 1U << code;
      offsets_[row] = static_cast<std::uint16_t>(code * kStep);
      hn::Store(held(left_of(row + 1)), kTag, rows_[row].left.data());
      hn::Store(held(kIsLocal ? 0 : left_of(row + 1) - scheme_.first()), kTag, rows_[row].across.data());
    }
  }

  // The scores of each of the query's letters against these columns.
  void build_profile(u32 column) {
    constexpr std::array<u8, 2> kTableRows{0, 16};
    const u8* const letters = letters_.data() + (column * kLanes);
    for (u32 codes = used_codes_; codes != 0; codes &= codes - 1) {
      const auto code = static_cast<std::size_t>(std::countr_zero(codes));
      for (std::size_t at = 0; at < kStep; at += hn::Lanes(Bytes()))
        hn::Store(load_mapped(by_query_[code].data(), kTableRows, letters + at), Bytes(),
                  &profile_[(code * kStep) + at]);
    }
  }

  // A gap down a column is never opened from one along a row: the other order costs the same, and the chain is shorter.
  HWY_NOINLINE Vector fill_columns(u32 first_column, Vector best) {
    const Vector first = hn::Set(kTag, static_cast<Value>(scheme_.first()));
    const Vector extend = hn::Set(kTag, static_cast<Value>(scheme_.extend));
    const Vector floor = held(0);
    Vector diagonal[kColumns];  // On Arm, GCC cannot construct a std::array of them.
    Vector down[kColumns];
    for (u32 at = 0; at < kColumns; ++at) {
      diagonal[at] = held(scheme_.top(scoring_.mode, first_column + at));
      down[at] = held(scheme_.top(scoring_.mode, first_column + at + 1) - scheme_.first());
    }
    const std::uint16_t* offset = offsets_.data();
    for (Row& row : std::span(rows_)) {
      const u8* const scores = profile_.data() + *offset++;
      Vector left = hn::Load(kTag, row.left.data());
      Vector across = hn::Load(kTag, row.across.data());
#pragma GCC unroll 8
      for (std::size_t at = 0; at < kColumns; ++at) {
        const Vector cell = hn::Max(hn::Add(diagonal[at], widened(scores + (at * kLanes))), down[at]);
        Vector opened = hn::Sub(cell, first);
        if constexpr (kIsLocal) {
          best = hn::Max(best, cell);
          opened = hn::Max(opened, floor);
        }
        diagonal[at] = left;
        left = hn::Max(cell, across);
        across = hn::Max(hn::Sub(across, extend), opened);
        down[at] = hn::Max(hn::Sub(down[at], extend), opened);
      }
      hn::Store(left, kTag, row.left.data());
      hn::Store(across, kTag, row.across.data());
    }
    for (std::size_t at = 1; !kIsLocal && at <= kColumns; ++at) {
      const Vector last = at < kColumns ? diagonal[at] : hn::Load(kTag, rows_.back().left.data());
      const Vector letters = widened(letters_.data() + ((first_column + at - 1) * kLanes));
      best = hn::IfThenElse(hn::Eq(letters, hn::Set(kTag, affine::kPadding)), best,
                            scoring_.mode == affine::Mode::global ? last : hn::Max(best, last));
    }
    return best;
  }

  const cpu::Texts& texts_;
  const Scoring& scoring_;
  const affine::Scheme scheme_;
  const std::span<const Segment> targets_;
  const u32 columns_;
  std::vector<u8> letters_;  // Codes, a column after a column.
  alignas(64) std::array<std::array<u8, affine::kCodes>, affine::kCodes> by_query_{};
  alignas(64) std::array<u8, affine::kCodes * kStep> profile_{};

  i64 zero_ = 0;  // What a score of 0 is held as.
  u32 used_codes_ = 0;
  std::vector<Row> rows_;
  std::vector<std::uint16_t> offsets_;  // In the profile, of each row.
};

template <class Value, bool kIsLocal>
void score_in(const cpu::Texts& texts, std::span<const Segment> queries, std::span<const Segment> targets, int* scores,
              std::size_t stride) {
  BundleScorer<Value, kIsLocal> scorer(texts, targets);
  for (std::size_t at = 0; at < queries.size(); ++at) scorer.score(queries[at], scores + (at * stride));
}

void score_any(const cpu::Texts& texts, std::size_t lane_bytes, std::span<const Segment> queries,
               std::span<const Segment> targets, int* scores, std::size_t stride) {
  const auto score = texts.scoring.mode != affine::Mode::local ? score_in<std::int16_t, false>
                     : lane_bytes == 1                         ? score_in<std::int8_t, true>
                                                               : score_in<std::int16_t, true>;
  score(texts, queries, targets, scores, stride);
}

std::size_t bytes_of_vector() { return hn::Lanes(Bytes()); }

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch::cpu {

std::size_t vector_bytes() { return WM_DISPATCH(bytes_of_vector)(); }

bool fits_lanes(const Scoring& scoring, std::size_t lane_bytes, u32 rows, u32 columns) {
  constexpr u32 kMostPadding = 8;
  const affine::Scheme& scheme = scoring.scheme;
  if (scheme.least < INT8_MIN || scheme.most > INT8_MAX) return false;
  const i64 range = i64{1} << (8 * lane_bytes);
  const i64 depth = scheme.depth(scoring.mode, rows, columns + kMostPadding);
  if (scoring.mode == affine::Mode::local) return depth + scheme.most < range / 2;
  return lane_bytes == 2 && depth + scheme.height(rows, columns + kMostPadding) < range;
}

void score_bundle(const Texts& texts, std::size_t lane_bytes, std::span<const Segment> queries,
                  std::span<const Segment> targets, int* scores, std::size_t stride) {
  WM_DISPATCH(score_any)(texts, lane_bytes, queries, targets, scores, stride);
}

}  // namespace warpmatch::cpu
#endif
