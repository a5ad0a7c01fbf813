// Building the masks for Myers' bit vectors; core/myers.hpp describes them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/huge_pages.hpp"
#include "base/memory_budget.hpp"
#include "core/myers.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

// Words that are scanned. Where a whole pattern is within k, so is its end, and a long enough end rarely is elsewhere.
u32 scanned_words(u32 pattern_length, u32 max_errors);

// Words that the cut-off keeps awake in unrelated DNA, where a cost rises by about one in two rows.
u32 busy_words(u32 words, u32 max_errors);

struct MyersTable {
  static constexpr u32 kPackWidth = 16;

  // The members have the same scanned_words. `used` bytes of the budget are spent already.
  MyersTable(const Variants& variants, std::vector<u32> group, u32 errors, bool compares_windows,
             const MemoryBudget& budget, std::uint64_t used);

  [[nodiscard]] MyersView view() const {
    return {.masks = masks.data(),
            .class_of = class_of.data(),
            .variants = members.data(),
            .count = static_cast<u32>(members.size()),
            .classes = classes,
            .words = words,
            .width = width,
            .max_errors = max_errors,
            .warm_up = warm_up,
            .hamming = hamming ? 1U : 0U};
  }

  [[nodiscard]] std::uint64_t bytes() const { return (masks.size() + members.size()) * sizeof(u32); }

  std::vector<u32> members;
  u32 max_errors;
  bool hamming;
  u32 words;
  u32 width;  // kPackWidth, or 1 with each byte its own class.
  u32 classes = 0;
  u32 warm_up = 0;
  std::array<u8, 256> class_of{};
  HugeVector<u32> masks;
};

}  // namespace warpmatch
