// Building the filter of core/key_filter.hpp.
#pragma once

#include <span>

#include "base/huge_pages.hpp"
#include "core/key_filter.hpp"
#include "plan/variants.hpp"
#include "plan/workshop.hpp"

namespace warpmatch {

struct KeyShape {
  u32 stride;  // 1, 2 or 4.
  u32 length;
  std::size_t words;  // A CPU needs a power of two.
};

KeyShape key_shape(const Variants& variants, std::size_t members, u32 shortest, u32 stride, std::size_t most_words);
// The longest stride whose keys are rare enough in text, and sparse enough in at most `most_words`.
KeyShape choose_key_shape(const Variants& variants, std::size_t members, u32 shortest, std::size_t most_words);

struct KeyFilter {
  KeyFilter(const Variants& variants, std::span<const u32> members, KeyShape chosen, const Workshop& workshop);

  [[nodiscard]] KeyFilterView view() const { return {words.data(), mask, far_mask, shift}; }
  [[nodiscard]] std::uint64_t bytes() const { return words.size() * sizeof(u32); }

  KeyShape shape;
  HugeVector<u32> words;
  u64 mask;
  u64 far_mask;
  u32 shift;
};

}  // namespace warpmatch
