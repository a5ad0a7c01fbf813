// A round of walks: what it reads and writes, and with AVX-512 the `step` of core/trie.hpp for eight walks at once.
//
// This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_CPU_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_STEPS_INL
#undef WM_CPU_STEPS_INL
#else
#define WM_CPU_STEPS_INL
#endif

#include <array>

#include "base/simd-inl.hpp"
#include "core/trie.hpp"

namespace warpmatch::HWY_NAMESPACE {

struct Pending {
  Walk walk;
  u32 index;  // Among the starts.
};

struct Arrival {
  u32 node;
  u32 end;
  u32 ends;
  u32 index;
};

// Where the next of each goes.
struct Round {
  Pending* kept;
  Arrival* arrivals;
};

}  // namespace warpmatch::HWY_NAMESPACE

#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

// A lane of 64 bits holds a word, or two fields of a structure.
template <Folding kFolding>
class GroupStep {
 public:
  static constexpr u32 kWalks = 8;

  // It reads kWalks walks, and may write as many of each kind, but only the first `count` have any effect.
  // False, with nothing done, if one is at the text's end or in a long label.
  static HWY_INLINE bool take(const TrieView& trie, BoundedText text, Range range, const Pending* walks, u32 count,
                              Round& round) {
    const auto* halves = reinterpret_cast<const std::uint64_t*>(walks);
    const Vector first = hn::LoadU(kTag, halves);
    const Vector second = hn::LoadU(kTag, halves + kWalks);
    const Vector node_and_position = hn::ConcatEven(kTag, second, first);
    const Vector done_and_index = hn::ConcatOdd(kTag, second, first);
    const Vector position = upper(node_and_position);
    const Vector done = lower(done_and_index);
    if (!hn::AllFalse(kTag, position + all(kWordBytes) > all(text.size))) return false;
    const Vector word = folded(gather(text.bytes, position));

    const auto [own_label, branches, length_and_spelling, children_and_ends] = nodes_of(trie, walks);
    const Vector label =
        hn::IfThenElse(done == all(0), own_label, gather(trie.spellings, upper(length_and_spelling) + done));
    const Vector left = lower(length_and_spelling) - done;
    const Vector taken = hn::Min(left, all(kStepBytes));
    const Vector taken_bits = hn::ShiftLeft<3>(taken);
    const auto agrees = hn::And(hn::AndNot(position + left > all(range.to), hn::FirstN(kTag, count)),
                                hn::AndNot(all(~u64{0}) << taken_bits, word ^ label) == all(0));
    if (!hn::AllFalse(kTag, hn::And(agrees, left > all(kLongLabel + kStepBytes - 1)))) return false;

    const Vector rank = rank_of(trie, own_label, branches, (word >> taken_bits) & all(0xFF));
    const Vector children = lower(children_and_ends);
    const Vector node = lower(node_and_position);
    const Vector end = position + taken;
    const Vector index = done_and_index - done;
    const auto whole = left == taken;
    const Vector ends = upper(children_and_ends);
    const Vector here = node | hn::ShiftLeft<32>(end);
    const auto arrives = hn::And(hn::And(agrees, whole), hn::And(ends != all(0), end > all(range.from)));
    round.arrivals += keep(arrives, here, ends | index, round.arrivals);

    const Vector child = (children + rank - all(1)) | hn::ShiftLeft<32>(end + all(1));
    const auto goes_on = hn::AndNot(hn::And(whole, hn::Min(rank, children) == all(0)), agrees);
    round.kept += keep(goes_on, hn::IfThenElse(whole, child, here),
                       hn::IfThenElse(whole, index, done_and_index + all(kStepBytes)), round.kept);
    return true;
  }

 private:
  static constexpr hn::FixedTag<std::uint64_t, kWalks> kTag{};
  static constexpr Bytes kBytes{};
  using Vector = hn::Vec<decltype(kTag)>;
  static_assert(sizeof(Pending) == 2 * sizeof(u64) && sizeof(Arrival) == sizeof(Pending));

  static HWY_INLINE Vector all(u64 value) { return hn::Set(kTag, value); }
  static HWY_INLINE Vector lower(Vector fields) { return fields & all(~0U); }
  static HWY_INLINE Vector upper(Vector fields) { return hn::ShiftRight<32>(fields); }

  static HWY_INLINE Vector gather(const void* base, Vector offsets) {
    return Vector{_mm512_i64gather_epi64(offsets.raw, base, 1)};
  }

  static HWY_INLINE Vector folded(Vector words) {
    auto bytes = hn::BitCast(kBytes, words);
    if constexpr (kFolding != Folding::none)
      bytes = hn::IfThenElse(bytes - hn::Set(kBytes, 'a') < hn::Set(kBytes, 26), bytes - hn::Set(kBytes, 32), bytes);
    if constexpr (kFolding == Folding::bases)
      bytes = hn::IfThenElse(bytes == hn::Set(kBytes, 'U'), hn::Set(kBytes, 'T'), bytes);
    return hn::BitCast(kTag, bytes);
  }

  // The nodes of a walk and of the next but one.
  static HWY_INLINE Vector pair_of(const TrieView& trie, const Pending* walks) {
    constexpr hn::FixedTag<std::uint64_t, kWalks / 2> kHalf;
    return hn::Combine(kTag, hn::Load(kHalf, reinterpret_cast<const std::uint64_t*>(trie.nodes + walks[2].walk.node)),
                       hn::Load(kHalf, reinterpret_cast<const std::uint64_t*>(trie.nodes + walks[0].walk.node)));
  }

  // The four words of each node. Transposing them is several times as fast as gathering them.
  static HWY_INLINE std::array<Vector, 4> nodes_of(const TrieView& trie, const Pending* walks) {
    const std::array pairs{pair_of(trie, walks), pair_of(trie, walks + 1), pair_of(trie, walks + 4),
                           pair_of(trie, walks + 5)};
    const std::array even{hn::InterleaveLower(kTag, pairs[0], pairs[1]), hn::InterleaveLower(kTag, pairs[2], pairs[3])};
    const std::array odd{hn::InterleaveUpper(kTag, pairs[0], pairs[1]), hn::InterleaveUpper(kTag, pairs[2], pairs[3])};
    constexpr int kEvenBlocks = 0x88;
    constexpr int kOddBlocks = 0xDD;
    return {Vector{_mm512_shuffle_i64x2(even[0].raw, even[1].raw, kEvenBlocks)},
            Vector{_mm512_shuffle_i64x2(odd[0].raw, odd[1].raw, kEvenBlocks)},
            Vector{_mm512_shuffle_i64x2(even[0].raw, even[1].raw, kOddBlocks)},
            Vector{_mm512_shuffle_i64x2(odd[0].raw, odd[1].raw, kOddBlocks)}};
  }

  // Of the child for this byte, plus one; or 0.
  static HWY_INLINE Vector rank_of(const TrieView& trie, Vector label, Vector branches, Vector byte) {
    // The first child's byte fills the spare places, so it outweighs them all.
    constexpr u64 kRanks = 0x0807060504030280;
    const auto lowest = hn::Iota(kBytes, 0) & hn::Set(kBytes, 8);
    const auto found = hn::BitCast(kBytes, branches) == hn::TableLookupBytes(hn::BitCast(kBytes, byte), lowest);
    const Vector sum = hn::SumsOf8(hn::IfThenElseZero(found, hn::BitCast(kBytes, all(kRanks))));
    const Vector rank = hn::IfThenElse(hn::TestBit(sum, all(0x80)), all(1), sum);

    const auto is_wide = hn::TestBit(label, all(kWideNode));
    if (hn::AllFalse(kTag, is_wide)) return rank;
    const Vector cell = byte - (upper(branches) & all(0xFF));
    const Vector place =
        hn::IfThenElseZero(hn::And(is_wide, cell < hn::ShiftRight<48>(branches)), lower(branches) + cell);
    return hn::IfThenElse(is_wide, gather(trie.rows, place + place) & all(0xFFFF), rank);
  }

  // Returns how many it has kept.
  static HWY_INLINE std::size_t keep(hn::Mask<decltype(kTag)> kept, Vector first, Vector second, void* out) {
    const __m512i firsts = _mm512_maskz_compress_epi64(kept.raw, first.raw);
    const __m512i seconds = _mm512_maskz_compress_epi64(kept.raw, second.raw);
    auto* vectors = static_cast<__m512i*>(out);
    _mm512_storeu_si512(vectors,
                        _mm512_permutex2var_epi64(firsts, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), seconds));
    _mm512_storeu_si512(vectors + 1,
                        _mm512_permutex2var_epi64(firsts, _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15), seconds));
    return hn::CountTrue(kTag, kept);
  }
};

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
