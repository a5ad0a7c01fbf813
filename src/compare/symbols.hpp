// What a comparison in UTF-8 takes for a symbol.
#pragma once

#include <algorithm>

#include "base/characters.hpp"
#include "core/types.hpp"

namespace warpmatch::compare {

// Removes the first from the text. An invalid byte gets a number of its own, beyond Unicode.
inline u32 take_symbol(std::string_view& text, bool ignores_case) {
  constexpr u32 kFirstInvalid = 0x110000;
  const auto first = static_cast<u8>(text.front());
  const auto [code_point, length] = first < 0x80 ? Decoded{first, 1} : decode_utf8(text);
  text.remove_prefix(std::max<std::size_t>(length, 1));
  return length == 0 ? kFirstInvalid + first : ignores_case ? fold_case(code_point) : code_point;
}

}  // namespace warpmatch::compare
