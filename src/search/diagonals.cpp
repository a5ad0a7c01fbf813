#include "search/diagonals.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>

namespace warpmatch {
namespace {

constexpr int kNoRow = -(1 << 30);

}  // namespace

void Cigar::prepend(char step, u32 count) {
  if (runs_.empty() || runs_.back().first != step) runs_.emplace_back(step, 0);
  runs_.back().second += count;
}

std::string_view Cigar::text() {
  text_.clear();
  for (const auto& [step, count] : std::views::reverse(runs_)) {
    std::array<char, 10> digits{};
    text_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), count).ptr).push_back(step);
  }
  return text_;
}

void Diagonals::aim(u32 variant, std::span<const u8> text) {
  symbols_ = symbols_of(patterns_, variant);
  rows_ = static_cast<int>(length_of(patterns_, variant));
  text_ = text.data();
  columns_ = static_cast<int>(text.size());
}

// Diagonal d holds the cells (row, column = row + d).
void Diagonals::fill_level(std::span<int> level, const int* below, int diagonal) const {
  for (std::size_t i = 0; i < level.size(); ++i, ++diagonal) {
    const int last_row = std::min(rows_, columns_ - diagonal);
    int row = std::min(last_row, below == nullptr ? 0 : std::max({below[i], below[i + 1] + 1, below[i + 2] + 1}));
    if (row < 0 || row + diagonal < 0) {
      row = kNoRow;
    } else {
      while (row < last_row && matches(patterns_, text_[row + diagonal], symbols_[row])) ++row;
    }
    level[i] = row;
  }
}

std::span<const u32> Diagonals::score(u32 variant, std::span<const u8> text, u32 count, u32 limit) {
  aim(variant, text);
  const std::size_t widest = count + (std::size_t{2} * limit);
  const int first_diagonal = columns_ - static_cast<int>(count - 1) - rows_;
  levels_.resize(2 * widest);
  costs_.assign(count, limit + 1);
  const int* below = nullptr;
  for (u32 cost = 0, unknown = count; cost <= limit && unknown > 0; ++cost) {
    const std::size_t spare = limit - cost;
    const auto level = std::span(levels_).subspan(cost % 2 * widest, count + (2 * spare));
    fill_level(level, below, first_diagonal - static_cast<int>(spare));
    below = level.data();
    for (std::size_t i = 0; i < count; ++i) {
      if (costs_[i] > limit && level[spare + i] == rows_) {
        costs_[i] = cost;
        --unknown;
      }
    }
  }
  return costs_;
}

u32 Diagonals::align(u32 variant, std::span<const u8> text, u32 cost, Cigar& cigar) {
  aim(variant, text);
  // Level c is `cost - c` diagonals wide on each side of the last cell's. The walk needs the levels below `cost`.
  const std::size_t size = cells_to_align(cost);
  budget_.require(size * sizeof(int), "aligning a hit with so many errors");
  if (size > levels_.capacity()) levels_ = std::vector<int>();  // Growing would hold both tables.
  levels_.resize(size);
  const int last_diagonal = columns_ - rows_;
  const int* below = nullptr;
  std::size_t filled = 0;
  for (std::size_t spare = cost; spare > 0; --spare) {
    const auto level = std::span(levels_).subspan(filled, (2 * spare) + 1);
    fill_level(level, below, last_diagonal - static_cast<int>(spare));
    below = level.data();
    filled += level.size();
  }

  int row = rows_;
  int column = columns_;
  for (int spare = 0; row > 0;) {
    if (column > 0 && matches(patterns_, text_[column - 1], symbols_[row - 1])) {
      cigar.prepend('=');
      --row;
      --column;
      continue;
    }
    ++spare;
    filled -= static_cast<std::size_t>((2 * spare) + 1);
    const int* cheaper = &levels_[filled] + spare + (column - row - last_diagonal);
    const char step = column == 0 ? 'I' : cheaper[0] >= row - 1 ? 'X' : cheaper[-1] >= row ? 'D' : 'I';
    cigar.prepend(step);
    if (step != 'D') --row;
    if (step != 'I') --column;
  }
  return static_cast<u32>(columns_ - column);
}

}  // namespace warpmatch
