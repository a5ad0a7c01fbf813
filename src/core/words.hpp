// Exact engines compare eight bytes at a time, as a word whose first byte is lowest.
#pragma once

#include "core/types.hpp"

namespace warpmatch {

constexpr u32 kWordBytes = 8;
constexpr u32 kSpellingPadding = 2 * kWordBytes;  // So two words can be read from anywhere in the patterns.
constexpr u64 kEachByte = 0x0101010101010101;
constexpr u64 kTopBits = 0x80 * kEachByte;

// What is done to the text, so that it can be compared with a pattern's spelling.
enum class Folding : u8 {
  none,
  letters,  // ASCII letters become capitals,
  bases,    // and U becomes T.
};

// The top bit of each byte that lies in [first, last], both ASCII.
WM_INLINE u64 bytes_within(u64 word, u64 first, u64 last) {
  const u64 low = word & ~kTopBits;
  return (low + ((0x80 - first) * kEachByte)) & ~(low + ((0x7F - last) * kEachByte)) & ~word & kTopBits;
}

WM_INLINE u64 fold(u64 word, Folding folding) {
  if (folding != Folding::none) word ^= bytes_within(word, 'a', 'z') >> 2;
  if (folding == Folding::bases) word ^= bytes_within(word, 'U', 'U') >> 7;
  return word;
}

// A mask of the first `count` bytes, which are fewer than a word's.
WM_INLINE u64 first_bytes(u32 count) { return (u64{1} << (8 * count)) - 1; }
// Likewise, for any count.
WM_INLINE u64 up_to_bytes(u32 count) { return count < kWordBytes ? first_bytes(count) : ~u64{0}; }

#ifdef __CUDACC__
constexpr u32 kWordOverreach = 4;  // A GPU loads only aligned words, and so touches bytes on either side.

WM_INLINE u64 load_word(const u8* bytes) {
  const auto skew = static_cast<u32>(reinterpret_cast<u64>(bytes) % 4);
  const auto* aligned = reinterpret_cast<const u32*>(bytes - skew);
  const u32 middle = __ldg(aligned + 1);
  return __funnelshift_r(__ldg(aligned), middle, 8 * skew) |
         (u64{__funnelshift_r(middle, __ldg(aligned + 2), 8 * skew)} << 32);
}

// Of the first byte with a bit set.
WM_INLINE u32 first_byte_index(u64 word) { return static_cast<u32>(__ffsll(static_cast<i64>(word)) - 1) / 8; }
#else
constexpr u32 kWordOverreach = 0;

WM_INLINE u64 load_word(const u8* bytes) {
  u64 word = 0;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

WM_INLINE u32 first_byte_index(u64 word) { return static_cast<u32>(__builtin_ctzll(word | (u64{1} << 63))) / 8; }
#endif

// Text that may be read only within its bounds.
struct BoundedText {
  const u8* bytes;
  u32 size;

  // Bytes past the end read as 0.
  [[nodiscard]] WM_INLINE u64 word_at(u32 position) const {
    if ((kWordOverreach == 0 || position + 1 > kWordOverreach) && position + kWordBytes + kWordOverreach <= size)
        [[likely]]
      return load_word(bytes + position);
    u64 word = 0;
    WM_NO_UNROLL
    for (u32 at = position; at < size && at - position < kWordBytes; ++at)
      word |= u64{bytes[at]} << (8 * (at - position));
    return word;
  }

  // Whether the first min(length, 8) bytes from `position` are those at `spelling`.
  [[nodiscard]] WM_INLINE bool has_word(u32 position, const u8* spelling, u32 length, Folding folding) const {
    return ((fold(word_at(position), folding) ^ load_word(spelling)) & up_to_bytes(length)) == 0;
  }

  // `length` if so many bytes from `position` are those at `spelling`; else where the first word that differs begins.
  [[nodiscard]] WM_INLINE u32 agreement(u32 position, const u8* spelling, u32 length, Folding folding) const {
    for (u32 done = 0; done < length; done += kWordBytes) {
      if (!has_word(position + done, spelling + done, length - done, folding)) return done;
    }
    return length;
  }
};

}  // namespace warpmatch
