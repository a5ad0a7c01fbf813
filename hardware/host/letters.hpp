// Numbers the bytes of a pair, so that they fit in few bits.
#pragma once

#include <string>
#include <string_view>

namespace warpmatch::array {

struct Pair {
  std::string_view left;
  std::string_view right;
};

// The shorter string is held, so there are fewer passes.
struct CodedPair {
  std::string held;
  std::string streamed;
};

// A byte that both strings have takes a code. All the others of a string share one, since they equal nothing.
[[nodiscard]] CodedPair coded(const Pair& pair);
// For those codes.
[[nodiscard]] unsigned letter_bits_for(const Pair& pair);

}  // namespace warpmatch::array
