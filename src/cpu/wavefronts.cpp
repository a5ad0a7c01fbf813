// core/wavefront.hpp on one core. The edits of a front are vectors; its matches are followed a word at a time.
#include <algorithm>
#include <bit>

#include "base/isa.hpp"
#include "base/stop.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/wavefronts.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

u32 agreeing_symbols(const u8* one, const u8* other, u32 most, u32 shift) {
  constexpr Bytes kTag;
  const std::size_t size = std::size_t{most} << shift;
  for (std::size_t done = 0; done < size; done += hn::Lanes(kTag)) {
    const u64 differing = bits_of(kTag, hn::Ne(hn::LoadU(kTag, one + done), hn::LoadU(kTag, other + done)));
    if (differing != 0)
      return std::min(most, static_cast<u32>((done + static_cast<u32>(std::countr_zero(differing))) >> shift));
  }
  return most;
}

// Fills in a front from the one before. Returns its furthest row, and counts the symbols of long matches.
template <u32 kShift>
HWY_INLINE int advance_front(const Codes& codes, const Pair& pair, Front front, const int* HWY_RESTRICT before,
                             int* HWY_RESTRICT rows, u64& matched) {
  const u8* const first = codes.of(pair.first);
  const u8* const second = codes.of(pair.second);
  const auto height = static_cast<int>(pair.first.size);
  const auto width = static_cast<int>(pair.second.size);
  const bool is_indel = codes.is_indel();
  const auto last_row = [=](int diagonal) { return std::min(height, width - diagonal); };
  for (int diagonal = front.low; diagonal <= front.high; ++diagonal)
    rows[diagonal] = std::min(row_after_edit(before + diagonal, is_indel), last_row(diagonal));
  for (i64 diagonal = front.low; diagonal <= front.high; ++diagonal) {
    const i64 row = rows[diagonal];
    const u8* const one = first + (row << kShift);
    const u8* const other = second + ((row + diagonal) << kShift);
    u32 run = 0;
    if (const u64 difference = load_word(one) ^ load_word(other); difference != 0) [[likely]] {
      run = static_cast<u32>(std::countr_zero(difference)) >> (3 + kShift);
    } else {
      run = agreeing_symbols(one, other, static_cast<u32>(std::min<i64>(height, width - diagonal) - row), kShift);
      matched += run + tuning::kMatchedPerLongMatch;
    }
    rows[diagonal] = static_cast<int>(row + run);
  }
  int furthest = 0;
  for (int diagonal = front.low; diagonal <= front.high; ++diagonal) {
    rows[diagonal] = std::min(rows[diagonal], last_row(diagonal));
    furthest = std::max(furthest, rows[diagonal]);
  }
  return furthest;
}

int advance_any_front(const Codes& codes, const Pair& pair, Front front, const int* before, int* rows, u64& matched) {
  if (codes.shift() == 0) return advance_front<0>(codes, pair, front, before, rows, matched);
  return codes.shift() == 1 ? advance_front<1>(codes, pair, front, before, rows, matched)
                            : advance_front<2>(codes, pair, front, before, rows, matched);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch::cpu {

u32 common_prefix(const u8* one, const u8* other, u32 most, u32 shift) {
  if (const u32 bytes = agreeing_bytes(one, other); bytes < kWordBytes) return std::min(most, bytes >> shift);
  return WM_DISPATCH(agreeing_symbols)(one, other, most, shift);
}

Reach Wavefronts::follow(const Codes& codes, const Attempt& attempt, bool keeps_all) {
  constexpr u32 kFrontsPerCheck = 256;
  const Pair& pair = attempt.pair;
  const auto advance = WM_DISPATCH(advance_any_front);
  const std::size_t half = std::min(attempt.most, pair.limit) + kMargin;
  rows_.resize(std::max(rows_.size(), keeps_all ? middle_of(half) : (4 * half) + 2));
  const auto rows_at = [&](u32 cost) {
    return rows_.data() + (keeps_all ? middle_of(cost) : half + (cost % 2 * ((2 * half) + 1)));
  };
  const int last_diagonal = static_cast<int>(pair.second.size) - static_cast<int>(pair.first.size);
  u64 matched = 0;
  Front front{0, 0};
  int furthest = *rows_at(0) = static_cast<int>(common_prefix(
      codes.of(pair.first), codes.of(pair.second), std::min(pair.first.size, pair.second.size), codes.shift()));
  for (u32 cost = 0;; ++cost) {
    int* const rows = rows_at(cost);
    rows[front.low - 2] = rows[front.low - 1] = rows[front.high + 1] = rows[front.high + 2] = kUnreached;
    if (front.low <= last_diagonal && last_diagonal <= front.high &&
        rows[last_diagonal] == static_cast<int>(pair.first.size))
      return {cost, Reach::kEnd};
    const bool is_in_repeats = cost >= attempt.least && matched / tuning::kMostMatchedPerRow > pair.first.size;
    if (is_in_repeats || !attempt.goes_beyond(cost, static_cast<u32>(furthest)))
      return {cost, static_cast<u32>(furthest)};
    if (cost % kFrontsPerCheck == kFrontsPerCheck - 1) stop_if_asked();
    front = front_of(pair, cost + 1);
    furthest = advance(codes, pair, front, rows, rows_at(cost + 1), matched);
  }
}

}  // namespace warpmatch::cpu
#endif
