// The word of core/cells.hpp on a CPU. It is the compiler's own vector, since that code also runs on a GPU and so is
// written with operators. This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_CPU_SLICES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_SLICES_INL
#undef WM_CPU_SLICES_INL
#else
#define WM_CPU_SLICES_INL
#endif

#include <bit>
#include <cstring>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/simd-inl.hpp"
#include "core/cells.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

constexpr u32 kSliceBytes = HWY_MAX(16, HWY_MIN(64, HWY_MAX_BYTES));
constexpr u32 kSliceWords = kSliceBytes / sizeof(u32);
constexpr u32 kSliceBits = kSliceWords * kCellsPerWord;

using Slice = u32 __attribute__((vector_size(kSliceBytes)));

HWY_INLINE Slice load_slice(const void* bytes) {
  Slice slice;
  std::memcpy(&slice, bytes, sizeof slice);
  return slice;
}

// Copying the struct as a whole would send it through memory.
HWY_INLINE Steps<Slice> copy_of(const Steps<Slice>& steps) { return {steps.plus, steps.minus}; }

HWY_INLINE void set_bit(Slice& slice, u32 bit) { slice[bit / kCellsPerWord] |= 1U << (bit % kCellsPerWord); }

// Room for slices. The standard containers are compiled for the baseline, where they would be aligned to 16 bytes.
class SliceBuffer {
 public:
  // What it held is lost.
  Slice* cleared(std::size_t count) {
    lines_.assign(divide_up(count * sizeof(Slice), sizeof(Line)), {});
    return data();
  }
  Slice* data() { return reinterpret_cast<Slice*>(lines_.data()); }

 private:
  struct alignas(kCacheLine) Line {
    u32 words[kCacheLine / sizeof(u32)];
  };
  std::vector<Line> lines_;
};

// The numbers of a word's 32 bits.
template <u32 kBits>
HWY_INLINE void read_sums(const RowSum<Slice, kBits>& sum, u32 word, u32 (&numbers)[kCellsPerWord]) {
  constexpr Words kTag;
  for (u32 first = 0; first < kCellsPerWord; first += static_cast<u32>(hn::Lanes(kTag))) {
    const auto own_bit = hn::Shl(hn::Set(kTag, 1), hn::Iota(kTag, first));
    auto number = hn::Zero(kTag);
    for (u32 bit = 0; bit < kBits; ++bit) {
      const auto is_set = hn::TestBit(hn::Set(kTag, sum.bits[bit][word]), own_bit);
      number = hn::Or(number, hn::IfThenElseZero(is_set, hn::Set(kTag, 1U << bit)));
    }
    hn::StoreU(number, kTag, numbers + first);
  }
}

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
