// Building the tables of the multi-literal filter; core/key_filter.hpp describes them.
#pragma once

#include <span>
#include <vector>

#include "core/key_filter.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

// The longest run of symbols that a key can stand for, up to the variants' max_key_length.
u32 longest_key(const Variants& variants, u32 variant);

// Where the `length` symbols begin that a text is least likely to hold.
u32 rarest_window(const Variants& variants, std::span<const u8> symbols, u32 length);

struct KeyTable {
  // Each member has a longest_key of at least 1.
  KeyTable(const Variants& variants, std::span<const u32> members);

  static std::uint64_t bytes_needed(std::size_t members);

  [[nodiscard]] KeyFilterView view() const {
    return {filter.data(), buckets.data(), entries.data(), mask, far_mask, filter_shift, bucket_shift};
  }
  // The keys of the ends in `range` begin in [first, last).
  [[nodiscard]] std::pair<u32, u32> key_positions(Range range) const;

  std::vector<u32> filter;
  std::vector<u32> buckets;
  std::vector<KeyEntry> entries;
  Key mask{};
  Key far_mask{};
  u32 filter_shift = 0;
  u32 bucket_shift = 0;
  u32 key_length = kMaxFoldedKeyLength;
  u32 least_reach = ~0U;
  u32 greatest_reach = 0;
};

}  // namespace warpmatch
