// Telling ASCII, whose bytes are its code points and always valid.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace warpmatch::python {

// Most text is ASCII, which this tells in a few vectors.
inline bool is_all_ascii(std::string_view text) {
  const char* begin = text.data();
  const char* const end = begin + text.size();
  using Vector = std::uint64_t __attribute__((vector_size(16)));
  constexpr std::ptrdiff_t kWidth = sizeof(Vector);
  if (end - begin < kWidth) return std::none_of(begin, end, [](char byte) { return (byte & 0x80) != 0; });
  Vector any{};
  std::memcpy(&any, end - kWidth, sizeof any);
  for (Vector next{}; end - begin > kWidth; begin += kWidth) {
    std::memcpy(&next, begin, sizeof next);
    any |= next;
  }
  return ((any[0] | any[1]) & 0x8080808080808080) == 0;
}

}  // namespace warpmatch::python
