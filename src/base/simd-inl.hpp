// Helpers for Highway code. This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_BASE_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_BASE_SIMD_INL
#undef WM_BASE_SIMD_INL
#else
#define WM_BASE_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <span>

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

// table[byte] for each byte at `text`. The table is 0 outside the rows of 16 that begin at `rows`.
HWY_INLINE hn::Vec<Bytes> load_mapped(const std::uint8_t* table, [[maybe_unused]] std::span<const std::uint8_t> rows,
                                      const std::uint8_t* text) {
  constexpr Bytes kTag;
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(kTag, table[*text]);
#else
  const auto bytes = hn::LoadU(kTag, text);
  const auto low = hn::And(bytes, hn::Set(kTag, 0x0F));
  const auto high = hn::Xor(bytes, low);
  auto mapped = hn::Zero(kTag);
  for (const std::uint8_t row : rows) {
    const auto found = hn::TableLookupBytes(hn::LoadDup128(kTag, table + row), low);
    mapped = hn::IfThenElse(hn::Eq(high, hn::Set(kTag, row)), found, mapped);
  }
  return mapped;
#endif
}

// Bit i says whether lane i has the bit.
HWY_INLINE std::uint64_t plane_of(hn::Vec<Bytes> bytes, unsigned bit) {
  return bits_of(Bytes(), hn::TestBit(bytes, hn::Set(Bytes(), static_cast<std::uint8_t>(1U << bit))));
}

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
