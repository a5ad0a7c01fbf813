// A pattern and a stretch of text, to be compared symbol by symbol.
#pragma once

#include <span>

#include "core/symbols.hpp"

namespace warpmatch {

struct Pairing {
  PatternView patterns;
  std::span<const u8> symbols;
  std::span<const u8> text;
  // Where code points share bytes, these tell them apart.
  const u32* wide_symbols = nullptr;
  const u32* wide_text = nullptr;
  const u8* cased = nullptr;  // The spelling of a variant whose symbols ignore case, though it does not.

  [[nodiscard]] WM_INLINE bool equal(int row, int column) const {
    return matches(patterns, text.data()[column], symbols.data()[row]) &&
           (wide_text == nullptr || wide_text[column] == wide_symbols[row]) &&
           (cased == nullptr || text.data()[column] == cased[row]);
  }
  [[nodiscard]] int rows() const { return static_cast<int>(symbols.size()); }
  [[nodiscard]] int columns() const { return static_cast<int>(text.size()); }

  // The text is as long as the pattern.
  [[nodiscard]] u32 mismatches() const {
    u32 count = 0;
    for (int row = 0; row < rows(); ++row) count += equal(row, row) ? 0 : 1;
    return count;
  }
};

}  // namespace warpmatch
