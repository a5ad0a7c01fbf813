// Many literals: a filter marks the possible starts in each block of text, and a batch of them is walked down the trie.
#include <array>
#include <bit>

#include "base/isa.hpp"
#include "cpu/takeover.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/literal_set.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"
#include "cpu/walks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

constexpr u32 kBlock = 64;       // Starts, a bit each.
constexpr u32 kBlockReach = 96;  // Bytes that a filter reads for them.

// The filter of core/key_filter.hpp, for keys of up to kKeyBytes: 4, 8 or 16.
// A vector of 32-bit lanes loaded at offset j holds the keys of positions j, j + 4, j + 8, ..., with no shuffles.
template <u32 kKeyBytes, u32 kStride>
class KeyTest {
 public:
  explicit KeyTest(const KeyFilter& filter) : filter_(filter.view()) {}

  // Bit 16 * j + i stands for start 4 * i + j.
  static u32 start_of(u32 bit) { return (4 * (bit % 16)) + (bit / 16); }

  HWY_INLINE u64 operator()(const u8* block) const {
    constexpr auto kLanes = static_cast<u32>(hn::MaxLanes(kTag));
    u64 passed = 0;
    HWY_UNROLL(4)
    for (u32 lane = 0; lane < kBlock / 4; lane += kLanes) {
      HWY_UNROLL(4)
      for (u32 j = 0; j < 4; j += kStride) {
        const u32 sample = (4 * lane) + j + kStride - 1;
        const auto phases = look_up(block + sample);
        HWY_UNROLL(4)
        for (u32 phase = 0; phase < kStride; ++phase)
          passed |= bits_of(kTag, hn::TestBit(phases, hn::Set(kTag, 1U << phase))) << ((16 * (j + phase)) + lane);
      }
    }
    return passed;
  }

 private:
  static constexpr Words kTag{};
  using Vector = hn::Vec<Words>;

  // One half of make_key.
  static HWY_INLINE Vector half_key(const u8* bytes, u32 mask, u32 far_mask) {
    const auto near = hn::And(hn::LoadU(kTag, reinterpret_cast<const u32*>(bytes)), hn::Set(kTag, mask));
    if constexpr (kKeyBytes <= kMaxKeyLength) return near;
    const auto far =
        hn::And(hn::LoadU(kTag, reinterpret_cast<const u32*>(bytes + kMaxKeyLength)), hn::Set(kTag, far_mask));
    return hn::Or(near, hn::ShiftLeft<kFoldShift>(far));
  }

  // hash_key, and the phases whose filter_bits are set.
  HWY_INLINE Vector look_up(const u8* bytes) const {
    auto hash = hn::Mul(half_key(bytes, filter_.mask.low, filter_.far_mask.low), hn::Set(kTag, kKeyLowFactor));
    if constexpr (kKeyBytes > 4) {
      hash = hn::Add(
          hash, hn::Mul(half_key(bytes + 4, filter_.mask.high, filter_.far_mask.high), hn::Set(kTag, kKeyHighFactor)));
    }
    const auto index = hn::BitCast(SignedWords(), hn::ShiftRightSame(hash, static_cast<int>(filter_.shift)));
    const auto word = hn::GatherIndex(kTag, filter_.words, index);
    const auto mixed = hn::Mul(hash, hn::Set(kTag, kKeyBitFactor));
    return hn::And(rotated(word, hn::ShiftRight<kFirstBitShift>(mixed)),
                   rotated(word, hn::And(hn::ShiftRight<kSecondBitShift>(mixed), hn::Set(kTag, 31))));
  }

  // Its low kStride bits.
  static HWY_INLINE Vector rotated(Vector word, Vector by) {
#if HWY_TARGET == HWY_AVX3
    return Vector{_mm512_rorv_epi32(word.raw, by.raw)};
#else
    if constexpr (kStride == 1) return hn::Shr(word, by);
    return hn::Or(hn::Shr(word, by), hn::Shl(hn::Add(word, word), hn::Xor(by, hn::Set(kTag, 31))));
#endif
  }

  KeyFilterView filter_;
};

// The filter of plan/shuffle_filter.hpp.
template <u32 kProbes>
class ShuffleTest {
 public:
  explicit ShuffleTest(const ShuffleFilter& filter) : probes_(filter.probes) {}

  static u32 start_of(u32 bit) { return bit; }

  HWY_INLINE u64 operator()(const u8* block) const {
    u64 passed = 0;
    HWY_UNROLL(4)
    for (u32 at = 0; at < kBlock; at += static_cast<u32>(hn::MaxLanes(kTag))) {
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

struct Marked {
  u64 bits;
  u32 block;
};

// Takes one bit of each block in a round, which leaves one branch to guess for a round and not for a block.
template <class Test>
HWY_INLINE u32* list_starts(std::span<Marked> marked, u32* out) {
  while (!marked.empty()) {
    std::size_t kept = 0;
    for (const auto [bits, block] : marked) {
      *out++ = block + Test::start_of(static_cast<u32>(std::countr_zero(bits)));
      marked[kept] = {bits & (bits - 1), block};
      kept += (bits & (bits - 1)) != 0 ? 1 : 0;
    }
    marked = marked.first(kept);
  }
  return out;
}

// Returns the first start that is left.
template <class Test, class Filter>
u32 filter_starts(const SetTable& table, cpu::Scan& scan, u32 start, u32 last, cpu::Allowance& allowance) {
  const Test test(std::get<Filter>(table.filter));
  const u8* const text = scan.text;
  const u32 last_whole = std::min(last, subtract_to_zero(scan.size, kBlockReach - kBlock));
  Walks walks(table.trie.view(), scan, allowance);
  std::array<Marked, Walks::kMostStarts / kBlock> marked;  // NOLINT(*-member-init)
  std::array<u32, Walks::kMostStarts> starts;              // NOLINT(*-member-init)
  while (start < last) {
    const u32 limit = std::min(last, start + Walks::kMostStarts);
    std::size_t count = 0;
    u32 block = start;
    for (; block + kBlock <= std::min(limit, last_whole); block += kBlock) {
      __builtin_prefetch(text + std::min<u32>(block + tuning::kPrefetchBytes, last), 0, 2);
      const u64 bits = test(text + block);
      marked[count] = {bits, block};
      count += bits != 0 ? 1 : 0;
    }
    u32* end = list_starts<Test>(std::span(marked).first(count), starts.data());
    while (block < limit) *end++ = block++;
    if (end != starts.data() && !walks.from({starts.data(), end}, limit)) break;
    start = limit;
  }
  return start;
}

template <u32 kKeyBytes>
auto filter_by_keys(u32 stride) {
  return stride == 1   ? filter_starts<KeyTest<kKeyBytes, 1>, KeyFilter>
         : stride == 2 ? filter_starts<KeyTest<kKeyBytes, 2>, KeyFilter>
                       : filter_starts<KeyTest<kKeyBytes, kMaxKeyStride>, KeyFilter>;
}

auto choose_filter(const KeyFilter& filter) {
  const auto [stride, length, words] = filter.shape;
  return length <= 4               ? filter_by_keys<4>(stride)
         : length <= kMaxKeyLength ? filter_by_keys<kMaxKeyLength>(stride)
                                   : filter_by_keys<kMaxFoldedKeyLength>(stride);
}

auto choose_filter(const ShuffleFilter& filter) {
  return filter.probe_count == 3 ? filter_starts<ShuffleTest<3>, ShuffleFilter>
                                 : filter_starts<ShuffleTest<ShuffleFilter::kMaxProbes>, ShuffleFilter>;
}

void scan_literal_set(const SetTable& table, cpu::Scan& scan) {
  const auto filter = std::visit([](const auto& either) { return choose_filter(either); }, table.filter);
  cpu::filter_or_give_way(
      table.fallback.get(), table.shortest, table.fallback->longest(), scan,
      [&](u32 first, u32 last, cpu::Allowance& allowance) { return filter(table, scan, first, last, allowance); });
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const SetTable& table, Scan& scan) { WM_DISPATCH(scan_literal_set)(table, scan); }
}  // namespace warpmatch
#endif
