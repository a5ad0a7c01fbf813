// Seeds (core/seeds.hpp) in SIMD lanes, a slab of the text at a time.
//
// Each step is a loop of its own over the whole slab, so that its cache misses overlap. The candidates are thereby
// counted before any is tested, and a slab that has too many goes to the scan.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "base/isa.hpp"
#include "cpu/engines.hpp"
#include "cpu/padded_text.hpp"
#include "plan/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/seeds.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"
#include "cpu/seed_test-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

constexpr Words kWords;
constexpr auto kSeedLanes = static_cast<u32>(hn::MaxLanes(kWords));

HWY_INLINE u64 reverse_bits(u64 bits) {
  bits = __builtin_bswap64(bits);
  bits = ((bits >> 4) & 0x0F0F0F0F0F0F0F0F) | ((bits & 0x0F0F0F0F0F0F0F0F) << 4);
  bits = ((bits >> 2) & 0x3333333333333333) | ((bits & 0x3333333333333333) << 2);
  return ((bits >> 1) & 0x5555555555555555) | ((bits & 0x5555555555555555) << 1);
}

enum class Outcome : std::uint8_t { done, lost, too_long };

template <u32 kPlanes>
class SlabScan {
 public:
  SlabScan(const SeedTable& table, cpu::Scan& scan)
      : table_(table), view_(table.view()), scan_(scan), test_(seed_test_for(table.choice.shape)) {}

  // Nothing is reported unless it is done.
  Outcome run(Range range) {
    range_ = range;
    const auto [first, last] = table_.key_positions(range);
    origin_ = first - static_cast<int>(kPlaneBits);
    words_ = divide_up(static_cast<u32>(last - first), kPlaneBits);
    load_planes();
    look_up();
    const double most = table_.choice.cpu_break_even * (range.to - range.from);
    if (static_cast<double>(find_buckets()) > most) return Outcome::lost;
    if (!test_candidates(range.to - range.from > kPlaneBits ? tuning::kMostSuspectsPerSlab : ~0U))
      return Outcome::too_long;
    merge_suspects();
    if (static_cast<double>(suspects_.size()) * tuning::kCandidatesPerSuspect > most) return Outcome::lost;
    cpu::confirm(table_, suspects_, range, scan_);
    return Outcome::done;
  }

 private:
  struct Bucket {
    u32 offset;  // Of its key, from the origin.
    u32 begin;
    u32 end;
  };

  // Word 0 is before the keys, which begin in the next `words_`.
  void load_planes() {
    constexpr std::size_t kBytesPerVector = hn::MaxLanes(Bytes());
    const u32 size = round_up(round_up(words_, kSeedLanes) + 3, 2);
    for (auto& plane : planes_) plane.resize(size);
    cpu::PaddedText text(scan_);
    for (u32 word = 0; word < size; word += 2) {
      const u8* piece = text.piece_at(origin_ + (i64{word} * kPlaneBits));
      HWY_UNROLL(4)
      for (u32 plane = 0; plane < kPlanes; ++plane) {
        u64 bits = 0;
        for (std::size_t at = 0; at < cpu::PaddedText::kPiece; at += kBytesPerVector)
          bits |= plane_of(hn::LoadU(Bytes(), piece + at), bit_of_plane(plane)) << at;
        std::memcpy(&planes_[plane][word], &bits, sizeof bits);
      }
    }
  }

  // A lane takes a word of each plane, and notes which of its keys are present.
  HWY_NOINLINE void look_up() {
    passed_.resize(round_up(words_, kSeedLanes) + 1);
    const SeedView view = view_;
    const u32 stride = table_.choice.shape.stride;
    for (u32 word = 1; word <= words_; word += kSeedLanes) {
      // Only with AVX-512 is a gather reliably faster than loading each lane.
      if constexpr (kSeedLanes >= 16) {
        auto passed = hn::Zero(kWords);
        for (u32 bit = 0; bit < kPlaneBits; bit += stride) {
          const auto slot = slots_at(view, word, bit);
          const auto present =
              hn::GatherIndex(kWords, view.present, hn::BitCast(SignedWords(), hn::ShiftRight<5>(slot)));
          const auto is_present = hn::TestBit(hn::Shr(present, hn::And(slot, hn::Set(kWords, 31))), hn::Set(kWords, 1));
          passed = hn::IfThenElse(is_present, hn::Or(passed, hn::Set(kWords, 1U << bit)), passed);
        }
        hn::StoreU(passed, kWords, &passed_[word]);
      } else {
        std::array<std::array<u32, kSeedLanes>, kPlaneBits> slots;
        for (u32 bit = 0; bit < kPlaneBits; bit += stride)
          hn::StoreU(slots_at(view, word, bit), kWords, slots[bit].data());
        std::array<u32, kSeedLanes> passed{};
        for (u32 bit = 0; bit < kPlaneBits; bit += stride) {
          HWY_UNROLL(8)
          for (u32 lane = 0; lane < kSeedLanes; ++lane) {
            const u32 slot = slots[bit][lane];
            passed[lane] =
                std::rotr(passed[lane] | ((view.present[slot / 32] >> (slot % 32)) & 1), static_cast<int>(stride));
          }
        }
        std::ranges::copy(passed, &passed_[word]);
      }
    }
    passed_.resize(words_ + 1);
  }

  [[nodiscard]] HWY_INLINE hn::Vec<Words> slots_at(const SeedView& view, u32 word, u32 bit) const {
    const auto key_mask = hn::Set(kWords, (1U << view.key_length) - 1);
    auto key = hn::Zero(kWords);
    HWY_UNROLL(4)
    for (u32 i = 0; i < kPlanes; ++i) {
      const u32* plane = &planes_[kPlanes - 1 - i][word];
      const auto next = hn::LoadU(kWords, plane + 1);
      const auto bits = hn::Or(hn::ShiftRightSame(hn::LoadU(kWords, plane), static_cast<int>(bit)),
                               hn::ShiftLeftSame(hn::Add(next, next), static_cast<int>(31 - bit)));
      key = hn::OrAnd(hn::ShiftLeftSame(key, static_cast<int>(view.key_length)), bits, key_mask);
    }
    return hn::ShiftRightSame(hn::Mul(key, hn::Set(kWords, view.factor)), static_cast<int>(view.slot_shift));
  }

  [[nodiscard]] HWY_INLINE u32 bits_at(u32 plane, u32 offset) const {
    u64 bits = 0;
    std::memcpy(&bits, &planes_[plane][offset / kPlaneBits], sizeof bits);
    return static_cast<u32>(bits >> (offset % kPlaneBits));
  }

  // Returns the number of candidates.
  HWY_NOINLINE u64 find_buckets() {
    const SeedView view = view_;
    passed_.push_back(0);
    std::size_t count = 0;
    for (const u32 bits : passed_) count += static_cast<std::size_t>(std::popcount(bits));
    buckets_.resize(count);
    Bucket* next = buckets_.data();
    for (u32 word = 1; word <= words_; word += 2) {
      for (u64 bits = passed_[word] | (u64{passed_[word + 1]} << 32); bits != 0; bits &= bits - 1)
        (next++)->offset = (word * kPlaneBits) + static_cast<u32>(std::countr_zero(bits));
    }
    for (Bucket& bucket : buckets_) {
      u32 key = 0;
      for (u32 plane = 0; plane < kPlanes; ++plane)
        key |= (bits_at(plane, bucket.offset) & ((1U << view.key_length) - 1)) << (plane * view.key_length);
      const u32 slot = slot_of(view, key);
      const u32 before = view.present[slot / 32] & ((1U << (slot % 32)) - 1);
      bucket.begin = view.ranks[slot / 32] + static_cast<u32>(std::popcount(before));
      __builtin_prefetch(view.buckets + bucket.begin, 0, 2);
    }
    u64 candidates = 0;
    for (Bucket& bucket : buckets_) {
      bucket.end = view.buckets[bucket.begin + 1];
      bucket.begin = view.buckets[bucket.begin];
      candidates += bucket.end - bucket.begin;
    }
    return candidates;
  }

  // False if there are too many suspects to keep.
  HWY_NOINLINE bool test_candidates(std::size_t most_suspects) {
    constexpr std::size_t kAhead = 16;
    suspects_.clear();
    merged_ = 0;
    const u32* entries = view_.entries;
    u32 size = 0;
    for (std::size_t i = 0; i < buckets_.size(); ++i) {
      __builtin_prefetch(entries + buckets_[std::min(i + kAhead, buckets_.size() - 1)].begin);
      const auto [offset, begin, end] = buckets_[i];
      const u32 back = offset + view_.key_length - kPlaneBits;
      const u64 reversed = reverse_bits(bits_at(1, back) | (u64{bits_at(0, back)} << 32));
      const auto low = hn::Set(kWords, bits_at(0, offset));
      const auto high = hn::Set(kWords, bits_at(1, offset));
      const auto reversed_low = hn::Set(kWords, static_cast<u32>(reversed));
      const auto reversed_high = hn::Set(kWords, static_cast<u32>(reversed >> 32));
      // Whole vectors are copied, and the next bucket overwrites what was too much.
      for (u32 index = begin; index < end; index += kSeedLanes) {
        const auto found = hn::LoadU(kWords, entries + index);
        const auto is_leftward = hn::TestBit(found, hn::Set(kWords, kLeftward));
        hn::StoreU(hn::IfThenElse(is_leftward, reversed_low, low), kWords, &batch_.text_low[size]);
        hn::StoreU(hn::IfThenElse(is_leftward, reversed_high, high), kWords, &batch_.text_high[size]);
        hn::StoreU(found, kWords, &batch_.entries[size]);
        hn::StoreU(hn::Set(kWords, offset), kWords, &batch_.offsets[size]);
        size += std::min(end - index, kSeedLanes);
        if (size < SeedBatch::kSize) continue;
        test_batch(std::exchange(size, 0));
        if (merged_ > most_suspects) return false;
      }
    }
    test_batch(size);
    return true;
  }

  HWY_NOINLINE void test_batch(u32 size) {
    for (u32 first = 0; first < size; first += 64) {
      u64 bits = test_(batch_, view_.rows, first, std::min(size - first, 64U));
      for (; bits != 0; bits &= bits - 1) {
        const u32 index = first + static_cast<u32>(std::countr_zero(bits));
        visit_suspects(view_, batch_.entries[index], origin_ + static_cast<int>(batch_.offsets[index]), range_,
                       [&](u64 suspect) {
                         u64& recent = recent_[member_of(suspect) % recent_.size()];
                         if (suspects_.size() <= recent || suspects_[recent] != suspect) {
                           recent = suspects_.size();
                           suspects_.push_back(suspect);
                         }
                       });
      }
    }
    if (suspects_.size() > merged_ + tuning::kMostSuspectsPerSlab) merge_suspects();
  }

  void merge_suspects() {
    std::ranges::sort(suspects_);
    suspects_.erase(std::ranges::unique(suspects_).begin(), suspects_.end());
    merged_ = suspects_.size();
  }

  const SeedTable& table_;
  const SeedView view_;
  cpu::Scan& scan_;
  const SeedTest test_;
  Range range_{};
  int origin_ = 0;
  u32 words_ = 0;
  std::array<std::vector<u32>, kPlanes> planes_;
  std::vector<u32> passed_;
  HugeVector<Bucket> buckets_;
  SeedBatch batch_;
  std::vector<u64> suspects_;
  std::size_t merged_ = 0;
  std::array<u64, 256> recent_{};  // Where a member's last suspect may be, to drop most repeats early.
};

template <u32 kPlanes>
void scan_slabs(const SeedTable& table, cpu::Scan& scan) {
  SlabScan<kPlanes> slab(table, scan);
  const Range whole = scan.range;
  u64 length = std::max<u64>(tuning::kSeedSlab, u64{8} * table.reach_span());
  for (u32 from = whole.from; from < whole.to;) {
    const Range part{from, static_cast<u32>(std::min<u64>(from + length, whole.to))};
    const Outcome outcome = slab.run(part);
    if (outcome == Outcome::lost) {
      scan.range = part;
      cpu::run(table.scan, scan);
      scan.given_way += part.to - part.from;
    }
    if (outcome == Outcome::too_long) length = (part.to - part.from) / 4;
    if (outcome != Outcome::too_long) from = part.to;
  }
  scan.range = whole;
}

void scan_seeds(const SeedTable& table, cpu::Scan& scan) {
  table.choice.shape.planes == kBasePlanes ? scan_slabs<kBasePlanes>(table, scan)
                                           : scan_slabs<kBytePlanes>(table, scan);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const SeedTable& table, Scan& scan) { WM_DISPATCH(scan_seeds)(table, scan); }
}  // namespace warpmatch
#endif
