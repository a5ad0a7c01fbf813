// Comparing one variant with the text, where a filter has found its rarest bytes.
#pragma once

#include "core/symbols.hpp"
#include "core/words.hpp"

namespace warpmatch {

// Eight bytes of text, first byte lowest.
struct Key {
  u32 low;
  u32 high;
};

WM_INLINE Key halves_of(u64 word) { return {static_cast<u32>(word), static_cast<u32>(word >> 32)}; }

struct Literal {
  u32 variant;
  u32 length;
  u32 spelling;
  Folding folding;
  bool is_plain;  // Else it has IUPAC letters, which no spelling can stand for.

  // A GPU has the text in registers, so it tests adjacent bytes.
  bool key_decides;  // Finding the key is a match.
  Key key;
  Key key_mask;
  u32 key_reach;  // From the key's first byte to the variant's end.
};

// The variant's length if it lies at `start`, which is that far from the text's end or more. Else a smaller number.
WM_INLINE u32 agreement(const Literal& literal, const PatternView& patterns, BoundedText text, u32 start) {
  if (literal.is_plain)
    return text.agreement(start, patterns.spellings + literal.spelling, literal.length, literal.folding);
  return count_mismatches(patterns, literal.variant, text.bytes, start + literal.length, 0) == 0 ? literal.length : 0;
}

}  // namespace warpmatch
