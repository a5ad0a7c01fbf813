// The k-error NFA (core/nfa.hpp) in SIMD lanes of 64 bits. Each lane has its own stretch of a slab of the text.
//
// A slab is first turned into a bitmap for each set of bytes, which all variants then share.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "base/isa.hpp"
#include "cpu/engines.hpp"
#include "cpu/padded_text.hpp"
#include "plan/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/nfa.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

using Longs = hn::CappedTag<std::uint64_t, 8>;
using Vector = hn::Vec<Longs>;
constexpr Longs kLongs;
constexpr auto kLanes = static_cast<u32>(hn::MaxLanes(kLongs));
constexpr u32 kLaneBits = 64;
constexpr u32 kAnyErrors = kMaxNfaErrors;  // As a shape: k is not a constant.

// Broadcasting these from memory leaves the vector units free.
constexpr auto kShifts = [] {
  std::array<std::uint64_t, kLaneBits> shifts{};
  std::iota(shifts.begin(), shifts.end(), 0);
  return shifts;
}();

// Lane l owns the ends in (from + l x stretch, from + (l + 1) x stretch]. Its bitmaps begin `lead` before the first.
class Slab {
 public:
  Slab(const NfaView& table, u32 stretch_length)
      : stretch(stretch_length),
        edge(table.hamming != 0 ? 0 : table.max_errors),
        lead(table.longest + edge),
        table_(table),
        words_(((stretch + table.longest) / kLaneBits) + 3),
        bitmaps_(std::size_t{table.sets} * words_ * kLanes, 0) {
    for (u32 set = 0; set < table.sets; set += kSetsPerTable) {
      for (u32 row = 0; row < 256; row += 16) {
        const std::span entries(table.sets_of_byte + (std::size_t{set} / kSetsPerTable * 256) + row, 16);
        if (std::ranges::count(entries, 0) < 16) used_rows_[set / kSetsPerTable].push_back(static_cast<u8>(row));
      }
    }
  }

  void load(const cpu::Scan& scan, u32 first) {
    from = first;
    cpu::PaddedText text(scan);
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const i64 origin = i64{from} + (i64{lane} * stretch) + 1 - lead;
      for (u32 word = 0; word + 1 < words_; ++word) {
        load_word(text.piece_at(origin + (i64{word} * kLaneBits)), &bitmaps_[(std::size_t{word} * kLanes) + lane]);
      }
    }
  }

  // The 64 bits of a set's bitmaps from `offset` on.
  [[nodiscard]] HWY_INLINE Vector bits(u32 set, u32 offset) const {
    const std::uint64_t* word = &bitmaps_[std::size_t{(set * words_) + (offset / kLaneBits)} * kLanes];
    const auto shift = hn::Set(kLongs, kShifts[offset % kLaneBits]);
    const Vector next = hn::Load(kLongs, word + kLanes);
    return hn::Or(hn::Shr(hn::Load(kLongs, word), shift),
                  hn::Shl(hn::Add(next, next), hn::Set(kLongs, kShifts[~offset % kLaneBits])));
  }

  const u32 stretch;
  const u32 edge;
  const u32 lead;
  u32 from = 0;

 private:
  HWY_INLINE void load_word(const u8* piece, std::uint64_t* out) const {
    constexpr std::size_t kBytesPerVector = hn::MaxLanes(Bytes());
    const std::size_t set_stride = std::size_t{words_} * kLanes;
    for (u32 first = 0, group = 0; first < table_.sets; first += kSetsPerTable, ++group) {
      hn::Vec<Bytes> sets[kLaneBits / kBytesPerVector];
      for (std::size_t i = 0; i < std::size(sets); ++i)
        sets[i] = load_mapped(table_.sets_of_byte + (std::size_t{group} * 256), used_rows_[group],
                              piece + (i * kBytesPerVector));
      for (u32 bit = 0, count = std::min(table_.sets - first, kSetsPerTable); bit < count; ++bit, out += set_stride) {
        std::uint64_t word = 0;
        for (std::size_t i = 0; i < std::size(sets); ++i) word |= plane_of(sets[i], bit) << (i * kBytesPerVector);
        *out = word;
      }
    }
  }

  const NfaView table_;
  const u32 words_;
  HugeVector<std::uint64_t> bitmaps_;
  std::array<std::vector<u8>, kMaxByteSets / kSetsPerTable> used_rows_;
};

// Moves the first `count` states a row on.
template <bool kGaps>
HWY_INLINE void advance_states(Vector* states, u32 count, Vector matching) {
  Vector cheaper = states[0];
  states[0] = hn::And(cheaper, matching);
  HWY_UNROLL(8)
  for (u32 errors = 1; errors < count; ++errors) {
    const Vector before = states[errors];
    const Vector moved = states[errors - 1];
    if constexpr (kGaps) cheaper = hn::Or3(cheaper, hn::ShiftRight<1>(cheaper), hn::Add(moved, moved));
    states[errors] = hn::OrAnd(cheaper, before, matching);
    cheaper = before;
  }
}

using FinalStates = std::array<std::array<std::uint64_t, kLanes>, kMaxNfaErrors + 1>;

// The block's first owned bit is `offset` ends into each stretch.
HWY_NOINLINE void report_block(const NfaView& table, const Slab& slab, u32 member, u32 offset,
                               const FinalStates& states, cpu::Scan& scan) {
  const u32 owned = std::min(kLaneBits - (2 * slab.edge), slab.stretch - offset);
  for (u32 lane = 0; lane < kLanes; ++lane) {
    u64 bits = (states[table.max_errors][lane] >> slab.edge) & (~u64{0} >> (kLaneBits - owned));
    for (; bits != 0; bits &= bits - 1) {
      const auto bit = static_cast<u32>(std::countr_zero(bits));
      End end{slab.from + (lane * slab.stretch) + offset + bit + 1, table.variants[member], 0};
      if (!owns(scan.range, end.position)) return;
      while (((states[end.cost][lane] >> (bit + slab.edge)) & 1) == 0) ++end.cost;
      scan.report_if_confirmed(table, end);
    }
  }
}

template <u32 kErrors, bool kGaps>
void scan_member(const NfaView& table, const Slab& slab, u32 member, cpu::Scan& scan) {
  const u32 errors = kErrors == kAnyErrors ? table.max_errors : kErrors;
  const u8* rows = table.rows + table.offsets[member];
  const u32 length = table.offsets[member + 1] - table.offsets[member];
  // Blocks die at about the same row. Looking first where most have died keeps the branch predictable.
  u32 first_look = errors + 1;
  for (u32 offset = 0; offset < slab.stretch; offset += kLaneBits - (2 * slab.edge)) {
    const u32 start = offset + table.longest - length;
    Vector states[kErrors + 1];
    std::fill_n(states, errors + 1, hn::Set(kLongs, ~std::uint64_t{0}));
    u32 row = 0;
    HWY_UNROLL(8)
    for (; row < errors; ++row) advance_states<kGaps>(states, row + 1, slab.bits(rows[row], start + row));
    bool is_active = true;
    for (u32 look = first_look; is_active && row < length; look += tuning::kNfaRowsPerLook) {
      for (; row < std::min(look, length); ++row)
        advance_states<kGaps>(states, errors + 1, slab.bits(rows[row], start + row));
      is_active = !hn::AllTrue(kLongs, hn::Eq(states[errors], hn::Zero(kLongs)));
    }
    if (offset == 0) first_look = std::min(row + 1, tuning::kNfaLatestFirstLook + (2 * errors));
    if (HWY_LIKELY(!is_active)) continue;
    FinalStates final_states;
    for (u32 cost = 0; cost <= errors; ++cost) hn::StoreU(states[cost], kLongs, final_states[cost].data());
    report_block(table, slab, member, offset, final_states, scan);
  }
}

template <bool kGaps>
auto scan_for(u32 errors) {
  constexpr std::array kShapes{scan_member<1, kGaps>, scan_member<2, kGaps>, scan_member<3, kGaps>,
                               scan_member<4, kGaps>, scan_member<5, kGaps>, scan_member<6, kGaps>};
  return errors > 0 && errors <= kShapes.size() ? kShapes[errors - 1] : scan_member<kAnyErrors, kGaps>;
}

void scan_nfa(const NfaView& table, cpu::Scan& scan) {
  const auto scan_one = table.hamming != 0 ? scan_for<false>(table.max_errors) : scan_for<true>(table.max_errors);
  const u32 length = scan.range.to - scan.range.from;
  const u32 slabs = divide_up(length, kLanes * std::max(tuning::kNfaStretch, 8 * table.longest));
  if (slabs == 0) return;
  Slab slab(table, divide_up(length, slabs * kLanes));
  for (u32 from = scan.range.from; from < scan.range.to; from += kLanes * slab.stretch) {
    slab.load(scan, from);
    for (u32 member = 0; member < table.count; ++member) scan_one(table, slab, member, scan);
  }
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const NfaTable& table, Scan& scan) { WM_DISPATCH(scan_nfa)(table.view(), scan); }
}  // namespace warpmatch
#endif
