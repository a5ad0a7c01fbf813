// The host's side of rtl/wm_link.sv.
#pragma once

#include <bit>
#include <string_view>

#include "host/link.hpp"
#include "host/shape.hpp"

namespace warpmatch::array {

enum class Order : std::uint8_t { step, load, turn, greet };

// A bit for each column whose cell is one more, or one less, than the cell to its left.
struct Edge {
  std::uint16_t rises = 0;
  std::uint16_t falls = 0;

  // Across the first `columns`.
  [[nodiscard]] int climb(std::uint64_t columns) const {
    const unsigned counted = (1U << columns) - 1;
    return std::popcount(rises & counted) - std::popcount(falls & counted);
  }
};

class WordLayout {
 public:
  explicit WordLayout(const Shape& shape)
      : columns_(shape.columns),
        letter_bits_(shape.letter_bits),
        edge_place_(kOrderBits + ((columns_ + 1) * letter_bits_)),
        all_columns_(static_cast<std::uint16_t>((1U << columns_) - 1)) {}

  [[nodiscard]] static bool fits(const Shape& shape) {
    return shape.letter_bits >= 2 && shape.letter_bits <= 8 && shape.columns >= 2 &&
           shape.columns < 64 / (shape.letter_bits + 2);
  }

  [[nodiscard]] Word greeting() const { return Word(Order::greet) | (columns_ << 2) | (letter_bits_ << 6); }
  // The table's first row counts up.
  [[nodiscard]] Edge top_edge() const { return {all_columns_, 0}; }

  [[nodiscard]] Word pack(Order order, char load, std::string_view letters, Edge edge) const {
    Word codes = static_cast<unsigned char>(load);
    for (std::size_t at = 0; at < letters.size(); ++at)
      codes |= Word{static_cast<unsigned char>(letters[at])} << ((at + 1) * letter_bits_);
    return Word(order) | (codes << kOrderBits) | with_edge(edge);
  }

  [[nodiscard]] Edge edge_of(Word word) const {
    return {static_cast<std::uint16_t>((word >> edge_place_) & all_columns_),
            static_cast<std::uint16_t>((word >> (edge_place_ + columns_)) & all_columns_)};
  }

  // A word comes back with a new edge, and with its letter taken if it had one to load. All else is as it was.
  [[nodiscard]] bool is_reply(Word sent, Word back) const {
    const auto order = static_cast<Order>(sent & ((1U << kOrderBits) - 1));
    if (order == Order::greet) return back == sent;
    if (order == Order::load) sent ^= Word(Order::load) ^ Word(Order::step);
    const Edge edge = edge_of(back);
    return ((sent ^ back) & ~with_edge({all_columns_, all_columns_})) == 0 && (edge.rises & edge.falls) == 0;
  }

 private:
  static constexpr unsigned kOrderBits = 2;

  [[nodiscard]] Word with_edge(Edge edge) const { return (edge.rises | (Word{edge.falls} << columns_)) << edge_place_; }

  std::uint64_t columns_;
  std::uint64_t letter_bits_;
  std::uint64_t edge_place_;
  std::uint16_t all_columns_;
};

}  // namespace warpmatch::array
