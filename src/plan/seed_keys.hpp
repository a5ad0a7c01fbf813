// The keys that a text can have where it matches a piece: the piece's neighbourhood, cut to the length of a key.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "plan/seed_shape.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

// A byte's bits in the planes, as a number, are its digit. Several digits may match a symbol.
class Digits {
 public:
  // The symbols [begin, end) of a pattern, which its pieces are cut from. Any part of a match is within k too.
  struct Core {
    u32 begin;
    u32 end;
    u32 spread;  // At most how many keys its ambiguous letters make of one.
  };

  explicit Digits(const Variants& variants);

  [[nodiscard]] u32 planes() const { return planes_; }
  // Bit d is digit d.
  [[nodiscard]] u32 matching(u8 symbol) const { return matching_[symbol]; }
  // As long as it can be without too many ambiguous letters.
  [[nodiscard]] Core core_of(std::span<const u8> symbols) const;

 private:
  [[nodiscard]] Core longest_within(std::span<const u8> symbols, u32 most_spread) const;

  u32 planes_;
  std::array<u32, 256> matching_{};
};

class SeedKeys {
 public:
  SeedKeys(const Digits& digits, const SeedShape& shape);

  // Some may be repeated. They last until the next call.
  std::span<const u32> of(std::span<const u8> piece, u32 allowance, bool is_leftward);

 private:
  void extend(u32 row, u32 length, u32 key, u32 errors);
  [[nodiscard]] u32 placed(u32 digit, u32 index) const {
    return spread_out_[digit] << (is_leftward_ ? shape_.key_length - 1 - index : index);
  }

  const Digits& digits_;
  const SeedShape shape_;
  const u32 all_digits_;
  std::array<u32, 1U << kBytePlanes> spread_out_{};  // A digit as the first of a key.
  bool is_leftward_ = false;
  std::array<u32, kPlaneBits> rows_{};  // The digits that match, in the order of reading.
  u32 row_count_ = 0;
  std::vector<u32> keys_;
};

}  // namespace warpmatch
