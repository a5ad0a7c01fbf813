// The sizes of a chain: the parameters of rtl/wm_chain.sv.
#pragma once

#include <cstdint>

namespace warpmatch::array {

struct Shape {
  std::uint64_t chips;
  std::uint64_t units;  // In a chip.
  std::uint64_t rows;   // In a unit, as are the next two.
  std::uint64_t columns;
  std::uint64_t stages;
  std::uint64_t letter_bits;

  // The letters that are held during a pass.
  [[nodiscard]] constexpr std::uint64_t all_rows() const { return chips * units * rows; }
  [[nodiscard]] constexpr std::uint64_t cells_per_cycle() const { return all_rows() * columns; }
  // The words that a string of this length fills.
  [[nodiscard]] constexpr std::uint64_t words_for(std::uint64_t letters) const {
    return (letters + columns - 1) / columns;
  }
  // The pass that is not full comes first, since its loading is all that nothing else hides.
  [[nodiscard]] constexpr std::uint64_t first_rows(std::uint64_t held) const { return ((held - 1) % all_rows()) + 1; }
};

}  // namespace warpmatch::array
