// The second step of core/seeds.hpp: `may_match` in SIMD lanes, a candidate to each.
// This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_CPU_SEED_TEST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_SEED_TEST_INL
#undef WM_CPU_SEED_TEST_INL
#else
#define WM_CPU_SEED_TEST_INL
#endif

#include <array>

#include "base/simd-inl.hpp"
#include "plan/seed_shape.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

// Lanes beyond the last candidate hold other entries, or zeros.
struct SeedBatch {
  static constexpr u32 kSize = 1024;  // It is tested once it has this many, and a vector more may have been added.
  static constexpr u32 kAhead = 48;   // Candidates whose rows are on their way from memory.
  using Column = std::array<u32, kSize + kAhead + 32>;
  Column text_low{};
  Column text_high{};
  Column entries{};
  Column offsets{};
};

// Bit i says whether candidate first + i passes. `first` is a multiple of 64, and `count` is from 1 to 64.
using SeedTest = u64 (*)(const SeedBatch& batch, const SeedRows* rows, u32 first, u32 count);

template <int kBudget, bool kGaps>
HWY_INLINE u64 passing_lanes(const SeedBatch& batch, const SeedRows* rows, u32 first) {
  constexpr Words kTag;
  constexpr int kBand = kGaps ? kBudget : 0;
  constexpr std::size_t kCount = hn::MaxLanes(kTag);
  SeedRows gathered[kCount];
  HWY_UNROLL(16)
  for (std::size_t lane = 0; lane < kCount; ++lane) {
    gathered[lane] = rows[batch.entries[first + lane] / 2];
    __builtin_prefetch(rows + (batch.entries[first + SeedBatch::kAhead + lane] / 2));
  }
  hn::Vec<Words> low;
  hn::Vec<Words> high;
  hn::Vec<Words> wild;
  hn::Vec<Words> members;
  hn::LoadInterleaved4(kTag, reinterpret_cast<const u32*>(gathered), low, high, wild, members);
  const auto text_low = hn::LoadU(kTag, &batch.text_low[first]);
  const auto text_high = hn::LoadU(kTag, &batch.text_high[first]);

  hn::Vec<Words> matching[(2 * kBand) + 1];
  hn::Vec<Words> reached[(2 * kBand) + 2];
  HWY_UNROLL(16)
  for (int diagonal = -kBand; diagonal <= kBand; ++diagonal) {
    const auto moved_low =
        diagonal < 0 ? hn::ShiftLeftSame(text_low, -diagonal) : hn::ShiftRightSame(text_low, diagonal);
    const auto moved_high =
        diagonal < 0 ? hn::ShiftLeftSame(text_high, -diagonal) : hn::ShiftRightSame(text_high, diagonal);
    matching[kBand + diagonal] = hn::Or(wild, hn::Not(hn::Or(hn::Xor(moved_low, low), hn::Xor(moved_high, high))));
    reached[kBand + diagonal] = hn::Zero(kTag);
  }
  reached[(2 * kBand) + 1] = hn::Zero(kTag);
  auto any = hn::Zero(kTag);
  HWY_UNROLL(8)
  for (int errors = 0; errors <= kBudget; ++errors) {
    const int width = kGaps ? errors : 0;
    auto left = hn::Zero(kTag);
    HWY_UNROLL(16)
    for (int i = kBand - width; i <= kBand + width; ++i) {
      const auto free = hn::Or(hn::Or3(reached[i], reached[i + 1], hn::ShiftRight<1>(left)), matching[i]);
      left = reached[i];
      reached[i] = hn::Xor(free, hn::Add(free, hn::Set(kTag, 1)));
      if (errors == kBudget) any = hn::Or(any, reached[i]);
    }
  }
  return bits_of(SignedWords(), hn::Lt(hn::BitCast(SignedWords(), any), hn::Zero(SignedWords())));
}

template <int kBudget, bool kGaps>
u64 test_seeds(const SeedBatch& batch, const SeedRows* rows, u32 first, u32 count) {
  u64 bits = 0;
  for (u32 i = 0; i < count; i += static_cast<u32>(hn::MaxLanes(Words())))
    bits |= passing_lanes<kBudget, kGaps>(batch, rows, first + i) << i;
  return bits & (~u64{0} >> (64 - count));
}

template <int... kBudgets>
SeedTest seed_test_among(const SeedShape& shape, std::integer_sequence<int, kBudgets...> /*budgets*/) {
  constexpr std::array<std::array<SeedTest, 2>, sizeof...(kBudgets)> kTests{
      {{test_seeds<kBudgets, false>, test_seeds<kBudgets, true>}...}};
  return kTests[shape.budget()][shape.has_gaps ? 1 : 0];
}

inline SeedTest seed_test_for(const SeedShape& shape) {
  return seed_test_among(shape, std::make_integer_sequence<int, kMaxSeedBudget + 1>());
}

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
