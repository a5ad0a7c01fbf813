// The tables of the textbook searches.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "textbook/searches.hpp"

namespace warpmatch {

struct TextbookTable {
  // PFAC's members have no IUPAC letters. require(bytes) is called before so much is allocated.
  TextbookTable(Textbook chosen, PatternView patterns, std::vector<u32> group,
                const std::function<void(std::uint64_t)>& require);

  [[nodiscard]] TextbookView view() const {
    return {members.data(), static_cast<u32>(members.size()), rows.data(), first_outputs.data(), next_outputs.data()};
  }
  [[nodiscard]] std::uint64_t bytes() const {
    return (rows.size() + first_outputs.size() + (2 * members.size())) * sizeof(u32);
  }

  Textbook method;
  std::vector<u32> members;
  u32 longest = 0;
  std::vector<u32> rows;
  std::vector<u32> first_outputs;
  std::vector<u32> next_outputs;
};

}  // namespace warpmatch
