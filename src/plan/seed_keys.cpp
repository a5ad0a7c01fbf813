#include "plan/seed_keys.hpp"

#include <algorithm>
#include <bit>

#include "plan/tuning.hpp"

namespace warpmatch {

Digits::Digits(const Variants& variants) : planes_(variants.is_dna() ? kBasePlanes : kBytePlanes) {
  for (u32 byte = 0; byte < 256; ++byte) {
    u32 digit = 0;
    for (u32 plane = 0; plane < planes_; ++plane) digit |= ((byte >> bit_of_plane(plane)) & 1) << plane;
    if (!variants.is_dna()) matching_[variants.codes()[byte]] |= 1U << digit;
    for (u8 bases = 1; variants.is_dna() && bases < 16; ++bases) {
      if (matches(variants.view(), static_cast<u8>(byte), bases)) matching_[bases] |= 1U << digit;
    }
  }
}

Digits::Core Digits::core_of(std::span<const u8> symbols) const {
  const auto is_plain = [&](u8 symbol) { return (matching_[symbol] & (matching_[symbol] - 1)) == 0; };
  if (std::ranges::all_of(symbols, is_plain)) return {0, static_cast<u32>(symbols.size()), 1};
  const auto worth = [](Core core) {
    return core.end - core.begin - (tuning::kSymbolsPerDoubledSpread * (std::bit_width(core.spread) - 1.0));
  };
  Core best = longest_within(symbols, 1);
  for (u32 spread = 4; spread <= tuning::kMostSeedSpread; spread *= 2)
    best = std::max(best, longest_within(symbols, spread), [&](Core a, Core b) { return worth(a) < worth(b); });
  return best;
}

Digits::Core Digits::longest_within(std::span<const u8> symbols, u32 most_spread) const {
  const auto choices = [&](u32 at) { return static_cast<u32>(std::popcount(matching_[symbols[at]])); };
  Core longest{0, 0, most_spread};
  u32 begin = 0;
  u32 key_begin = 0;
  u32 spread = 1;  // Of the longest key that ends here.
  for (u32 end = 1; end <= symbols.size(); ++end) {
    if (end - key_begin > kPlaneBits / planes_) spread /= choices(key_begin++);
    for (spread *= choices(end - 1); spread > most_spread; begin = key_begin) spread /= choices(key_begin++);
    if (end - begin > longest.end - longest.begin) longest = {begin, end, most_spread};
  }
  return longest;
}

SeedKeys::SeedKeys(const Digits& digits, const SeedShape& shape)
    : digits_(digits), shape_(shape), all_digits_((1U << (1U << shape.planes)) - 1) {
  for (u32 digit = 0; digit < 1U << shape.planes; ++digit) {
    for (u32 plane = 0; plane < shape.planes; ++plane)
      spread_out_[digit] |= ((digit >> plane) & 1) << (plane * shape.key_length);
  }
}

std::span<const u32> SeedKeys::of(std::span<const u8> piece, u32 allowance, bool is_leftward) {
  is_leftward_ = is_leftward;
  row_count_ = std::min(static_cast<u32>(piece.size()), shape_.key_length + allowance);
  for (u32 row = 0; row < row_count_; ++row)
    rows_[row] = digits_.matching(piece[is_leftward ? piece.size() - 1 - row : row]);
  keys_.clear();
  extend(0, 0, 0, allowance);
  return keys_;
}

// `key` has `length` digits, which stand for `row` symbols of the piece, and may have `errors` more.
void SeedKeys::extend(u32 row, u32 length, u32 key, u32 errors) {
  for (; errors == 0 && length < shape_.key_length && row < row_count_ && (rows_[row] & (rows_[row] - 1)) == 0;) {
    key |= placed(static_cast<u32>(std::countr_zero(rows_[row++])), length++);
  }
  if (length == shape_.key_length) return keys_.push_back(key);

  const auto take = [&](u32 digits, u32 next_row, u32 errors_left) {
    for (; digits != 0; digits &= digits - 1) {
      extend(next_row, length + 1, key | placed(static_cast<u32>(std::countr_zero(digits)), length), errors_left);
    }
  };
  if (row == row_count_) return take(all_digits_, row, 0);
  take(rows_[row], row + 1, errors);
  if (errors == 0) return;
  if (shape_.has_gaps) extend(row + 1, length, key, errors - 1);
  // With gaps, a match whose first symbol is wrong costs no more without it, and is found from the next position.
  if (shape_.has_gaps && length == 0) return;
  // An extra symbol of the text that matches this row can change places with the one after it.
  const u32 others = all_digits_ & ~rows_[row];
  take(others, row + 1, errors - 1);
  if (shape_.has_gaps) take(others, row, errors - 1);
}

}  // namespace warpmatch
