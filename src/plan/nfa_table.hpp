// Building the rows of the k-error NFA; core/nfa.hpp describes them.
#pragma once

#include <vector>

#include "core/nfa.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

struct NfaTable {
  NfaTable(const Variants& variants, std::vector<u32> group, u32 errors, bool has_gaps);

  [[nodiscard]] NfaView view() const {
    return {.sets_of_byte = sets_of_byte.data(),
            .rows = rows.data(),
            .offsets = offsets.data(),
            .variants = members.data(),
            .count = static_cast<u32>(members.size()),
            .sets = sets,
            .longest = longest,
            .max_errors = max_errors,
            .hamming = hamming ? 1U : 0U};
  }
  [[nodiscard]] std::uint64_t bytes() const { return rows.size() + (2 * members.size() * sizeof(u32)); }

  std::vector<u32> members;
  u32 max_errors;
  bool hamming;
  u32 sets = 0;
  bool shares_sets = false;  // There are too many symbols for a set each, so costs may come out too low.
  u32 longest = 0;
  std::vector<u8> sets_of_byte;
  std::vector<u8> rows;
  std::vector<u32> offsets{0};
};

}  // namespace warpmatch
