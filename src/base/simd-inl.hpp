// Helpers for Highway code. This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_BASE_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_BASE_SIMD_INL
#undef WM_BASE_SIMD_INL
#else
#define WM_BASE_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<std::uint8_t, 64>;
using Words = hn::CappedTag<std::uint32_t, 16>;
using SignedWords = hn::RebindToSigned<Words>;

// Bit i is lane i.
template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
