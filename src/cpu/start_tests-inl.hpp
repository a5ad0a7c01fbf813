// The filters before a trie. Each tests a block of starts, and returns a bit for each: bit i stands for start_of(i).
//
// This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_CPU_START_TESTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_START_TESTS_INL
#undef WM_CPU_START_TESTS_INL
#else
#define WM_CPU_START_TESTS_INL
#endif

#include <array>

#include "base/simd-inl.hpp"
#include "plan/key_filter.hpp"
#include "plan/shuffle_filter.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

constexpr u32 kTestedStarts = 64;
constexpr u32 kTestOverreach = 32;  // Bytes that a test may read beyond its block.

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
// The filter of core/key_filter.hpp, a vector of keys at a time.
// A vector of 32-bit lanes loaded at offset j holds the keys of positions j, j + 4, j + 8, ..., with no shuffles.
template <Folding kFolding, u32 kStride>
class KeyTest {
 public:
  explicit KeyTest(const KeyFilter& filter) : filter_(filter.view()) {}

  static u32 start_of(u32 bit) { return (4 * (bit % 16)) + (bit / 16); }

  HWY_INLINE u64 operator()(const u8* block) const {
    u64 passed = 0;
    HWY_UNROLL(2)
    for (u32 lane = 0; lane < 16; lane += kLanes) {
      HWY_UNROLL(4)
      for (u32 j = 0; j < 4; j += kStride) {
        const Vector phases = look_up(block + (sizeof(u32) * lane) + j + kStride - 1);
        HWY_UNROLL(4)
        for (u32 phase = 0; phase < kStride; ++phase)
          passed |= bits_of(kTag, hn::TestBit(phases, hn::Set(kTag, 1U << phase))) << ((16 * (j + phase)) + lane);
      }
    }
    return passed;
  }

 private:
  static constexpr Words kTag{};
  static constexpr u32 kLanes = hn::MaxLanes(kTag);
  using Vector = hn::Vec<Words>;

  static HWY_INLINE Vector all(u64 value) { return hn::Set(kTag, static_cast<u32>(value)); }
  static HWY_INLINE Vector load(const u8* bytes) { return hn::LoadU(kTag, reinterpret_cast<const u32*>(bytes)); }

  // One half of key_at.
  static HWY_INLINE Vector half_key(const u8* bytes, u64 mask, u64 far_mask) {
    Vector near = load(bytes);
    if constexpr (kFolding == Folding::letters)
      near = hn::AndNot(hn::And(hn::ShiftRight<1>(near), all(kCaseBits)), near);
    near = hn::And(near, all(mask));
    if constexpr (kFolding != Folding::bases) return near;
    return hn::Or(near, hn::ShiftLeft<kFoldShift>(hn::And(load(bytes + kWordBytes), all(far_mask))));
  }

  // phases_of. The product's upper half is put together from products of halves.
  HWY_INLINE Vector look_up(const u8* bytes) const {
    const Vector low = half_key(bytes, filter_.mask, filter_.far_mask);
    const auto even = hn::MulEven(low, all(kKeyFactor));
    const auto odd = hn::MulEven(hn::Shuffle2301(low), all(kKeyFactor));
    const Vector carried = hn::OddEven(hn::BitCast(kTag, odd), hn::Shuffle2301(hn::BitCast(kTag, even)));
    Vector hash = hn::Add(carried, hn::Mul(low, all(kKeyFactor >> 32)));
    if ((filter_.mask >> 32) != 0)
      hash = hn::Add(hash, hn::Mul(half_key(bytes + 4, filter_.mask >> 32, filter_.far_mask >> 32), all(kKeyFactor)));
    const Vector word = words_at(hn::ShiftRightSame(hash, static_cast<int>(filter_.shift)));
    return hn::And(rotated(word, hash), rotated(word, hn::ShiftRight<kSecondBitShift>(hash)));
  }

#if HWY_TARGET == HWY_AVX3
  HWY_INLINE Vector words_at(Vector indices) const {
    return hn::GatherIndex(kTag, filter_.words, hn::BitCast(SignedWords(), indices));
  }

  // Highway 1.0 rotates only by constants.
  static HWY_INLINE Vector rotated(Vector words, Vector by) { return Vector{_mm512_rorv_epi32(words.raw, by.raw)}; }
#else
  // Many cores without AVX-512 gather slowly, and on the others broadcasts and blends are as fast.
  HWY_INLINE Vector words_at(Vector indices) const {
    alignas(Vector) u32 at[kLanes];
    hn::Store(indices, kTag, at);
    asm("" : "+m"(at));  // Loading the lanes is cheaper than extracting them.
    return Vector{_mm256_blend_epi32(four_words_at(at).raw, four_words_at(at + 4).raw, 0xF0)};
  }

  HWY_INLINE Vector four_words_at(const u32* at) const {
    const u32* const words = filter_.words;
    return Vector{_mm256_blend_epi32(hn::OddEven(all(words[at[1]]), all(words[at[0]])).raw,
                                     hn::OddEven(all(words[at[3]]), all(words[at[2]])).raw, 0xCC)};
  }

  // Only the lowest kStride bits need be right.
  static HWY_INLINE Vector rotated(Vector words, Vector by) {
    by = hn::And(by, all(31));
    if constexpr (kStride == 1) return words >> by;
    return hn::Or(words >> by, Vector{_mm256_sllv_epi32(words.raw, (all(32) - by).raw)});
  }
#endif

  KeyFilterView filter_;
};
#else
// Narrower vectors are slower than a key at a time.
template <Folding kFolding, u32 kStride>
class KeyTest {
 public:
  explicit KeyTest(const KeyFilter& filter) : filter_(filter.view()) {}

  static u32 start_of(u32 bit) { return bit; }

  HWY_INLINE u64 operator()(const u8* block) const {
    u64 passed = 0;
    HWY_UNROLL(16)
    for (u32 i = 0; i < kTestedStarts; i += kStride) {
      const u32 phases = phases_of(filter_, key_at(filter_, block + (kTestedStarts - 1 - i), kFolding));
      passed = (passed << kStride) + (phases % (1U << kStride));
    }
    return passed;
  }

 private:
  KeyFilterView filter_;
};
#endif

// The filter of plan/shuffle_filter.hpp.
template <u32 kProbes>
class ShuffleTest {
 public:
  explicit ShuffleTest(const ShuffleFilter& filter) : probes_(filter.probes) {}

  static u32 start_of(u32 bit) { return bit; }

  HWY_INLINE u64 operator()(const u8* block) const {
    u64 passed = 0;
    HWY_UNROLL(4)
    for (u32 at = 0; at < kTestedStarts; at += static_cast<u32>(hn::MaxLanes(kTag))) {
      auto buckets = hn::Set(kTag, 0xFF);
      HWY_UNROLL(4)
      for (u32 i = 0; i < kProbes; ++i) {
        const auto bytes = hn::LoadU(kTag, block + at + probes_[i].offset);
        buckets = hn::And(buckets, hn::And(shuffle(probes_[i].low, hn::And(bytes, hn::Set(kTag, 0x0F))),
                                           shuffle(probes_[i].high, hn::ShiftRight<4>(bytes))));
      }
      passed |= bits_of(kTag, hn::Eq(buckets, hn::Zero(kTag))) << at;
    }
    return ~passed;
  }

 private:
  static constexpr Bytes kTag{};

  static HWY_INLINE hn::Vec<Bytes> shuffle(const std::array<u8, 16>& table, hn::Vec<Bytes> indices) {
#if HWY_TARGET == HWY_SCALAR
    return hn::Set(kTag, table[hn::GetLane(indices)]);
#else
    return hn::TableLookupBytes(hn::LoadDup128(kTag, table.data()), indices);
#endif
  }

  std::array<ShuffleFilter::Probe, ShuffleFilter::kMaxProbes> probes_;
};

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
