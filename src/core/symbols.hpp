// The one definition of "this byte of text matches that symbol of a pattern".
#pragma once

#include "core/types.hpp"

namespace warpmatch {

// Every variant's symbols, as pointers into host or device memory.
struct PatternView {
  const u8* symbols;
  const u32* offsets;   // Variant v is symbols[offsets[v] .. offsets[v + 1]).
  const u8* codes;      // The symbol that each byte of text stands for.
  const u8* spellings;  // As the folded text must read, for the exact engines.
  u32 symbols_are_sets;
};

WM_INLINE u32 length_of(const PatternView& patterns, u32 variant) {
  return patterns.offsets[variant + 1] - patterns.offsets[variant];
}

WM_INLINE const u8* symbols_of(const PatternView& patterns, u32 variant) {
  return patterns.symbols + patterns.offsets[variant];
}

// Under DNA a symbol is a set of bases, and the text's must be a subset of the pattern's.
WM_INLINE bool matches(const PatternView& patterns, u8 byte, u8 symbol) {
  const u32 code = patterns.codes[byte];
  return (patterns.symbols_are_sets != 0 ? code | symbol : code) == symbol;
}

// Mismatches in the window that ends at text[end]. Past `limit`, or if the window does not fit, it is limit + 1.
WM_INLINE u32 count_mismatches(const PatternView& patterns, u32 variant, const u8* text, u32 end, u32 limit) {
  const u32 length = length_of(patterns, variant);
  if (end < length) return limit + 1;
  const u8* symbols = symbols_of(patterns, variant);
  const u8* window = text + (end - length);
  u32 mismatches = 0;
  for (u32 i = 0; i < length && mismatches <= limit; ++i) {
    mismatches += matches(patterns, window[i], symbols[i]) ? 0 : 1;
  }
  return mismatches;
}

}  // namespace warpmatch
