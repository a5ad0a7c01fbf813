#include "host/letters.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace warpmatch::array {
namespace {

class Codes {
 public:
  explicit Codes(const Pair& pair) {
    constexpr unsigned char kInLeft = 1;
    constexpr unsigned char kInRight = 2;
    std::array<unsigned char, 256> sides{};
    for (const char byte : pair.left) sides[static_cast<unsigned char>(byte)] |= kInLeft;
    for (const char byte : pair.right) sides[static_cast<unsigned char>(byte)] |= kInRight;
    for (std::size_t byte = 0; byte < sides.size(); ++byte) {
      if (sides[byte] == (kInLeft | kInRight)) codes_[byte] = static_cast<char>(count_++);
    }
    for (const unsigned char side : {kInLeft, kInRight}) {
      if (std::ranges::count(sides, side) == 0) continue;
      for (std::size_t byte = 0; byte < sides.size(); ++byte) {
        if (sides[byte] == side) codes_[byte] = static_cast<char>(count_);
      }
      ++count_;
    }
  }

  [[nodiscard]] unsigned count() const { return count_; }

  [[nodiscard]] std::string of(std::string_view text) const {
    std::string result(text);
    for (char& byte : result) byte = codes_[static_cast<unsigned char>(byte)];
    return result;
  }

 private:
  std::array<char, 256> codes_{};
  unsigned count_ = 0;
};

}  // namespace

CodedPair coded(const Pair& pair) {
  const Codes codes(pair);
  if (pair.left.size() <= pair.right.size()) return {codes.of(pair.left), codes.of(pair.right)};
  return {codes.of(pair.right), codes.of(pair.left)};
}

unsigned letter_bits_for(const Pair& pair) {
  return static_cast<unsigned>(std::bit_width(std::max(Codes(pair).count(), 1U) - 1));
}

}  // namespace warpmatch::array
