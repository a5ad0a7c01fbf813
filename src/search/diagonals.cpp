#include "search/diagonals.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>

namespace warpmatch {
namespace {

constexpr int kNoRow = -(1 << 30);

// Both read from their ends.
struct Backwards {
  const Pairing& pairing;

  [[nodiscard]] bool equal(int row, int column) const {
    return pairing.equal(rows() - 1 - row, columns() - 1 - column);
  }
  [[nodiscard]] int rows() const { return pairing.rows(); }
  [[nodiscard]] int columns() const { return pairing.columns(); }
};

// Diagonal d holds the cells (row, column = row + d). The level below, if any, has one more on each side.
void fill_level(const auto& pairing, std::span<int> level, const int* below, int diagonal) {
  for (std::size_t i = 0; i < level.size(); ++i, ++diagonal) {
    const int last_row = std::min(pairing.rows(), pairing.columns() - diagonal);
    int row = std::min(last_row, below == nullptr ? 0 : std::max({below[i], below[i + 1] + 1, below[i + 2] + 1}));
    if (row < 0 || row + diagonal < 0) {
      row = kNoRow;
    } else {
      while (row < last_row && pairing.equal(row, row + diagonal)) ++row;
    }
    level[i] = row;
  }
}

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

std::span<const u32> Diagonals::score(const Pairing& pairing, u32 count, u32 limit) {
  const std::size_t widest = count + (std::size_t{2} * limit);
  const int first_diagonal = pairing.columns() - static_cast<int>(count - 1) - pairing.rows();
  levels_.resize(2 * widest);
  costs_.assign(count, limit + 1);
  const int* below = nullptr;
  for (u32 cost = 0, unknown = count; cost <= limit && unknown > 0; ++cost) {
    const std::size_t spare = limit - cost;
    const auto level = std::span(levels_).subspan(cost % 2 * widest, count + (2 * spare));
    fill_level(pairing, level, below, first_diagonal - static_cast<int>(spare));
    below = level.data();
    for (std::size_t i = 0; i < count; ++i) {
      if (costs_[i] > limit && level[spare + i] == pairing.rows()) {
        costs_[i] = cost;
        --unknown;
      }
    }
  }
  return costs_;
}

std::span<const u32> Diagonals::score_suffixes(const Pairing& pairing, u32 limit) {
  // No cost is above the longer length, nor is any diagonal further out.
  const u32 reach = std::min(limit, static_cast<u32>(std::max(pairing.rows(), pairing.columns())));
  const std::size_t width = (std::size_t{2} * reach) + 3;
  levels_.assign(2 * width, kNoRow);
  costs_.assign((std::size_t{2} * reach) + 1, limit + 1);
  const int* below = nullptr;
  for (std::size_t cost = 0; cost <= reach; ++cost) {
    const auto level = std::span(levels_).subspan((cost % 2 * width) + 1 + reach - cost, (2 * cost) + 1);
    fill_level(Backwards{pairing}, level, below, -static_cast<int>(cost));
    below = cost < reach ? level.data() - 2 : nullptr;
    for (std::size_t i = 0; i < level.size(); ++i) {
      u32& known = costs_[reach - cost + i];
      if (known > limit && level[i] == pairing.rows()) known = static_cast<u32>(cost);
    }
  }
  return costs_;
}

u32 Diagonals::align(const Pairing& pairing, u32 cost, Cigar& cigar) {
  // Level c is `cost - c` diagonals wide on each side of the last cell's. The walk needs the levels below `cost`.
  const std::size_t size = cells_to_align(cost);
  budget_.require(size * sizeof(int), "aligning a hit with so many errors");
  if (size > levels_.capacity()) levels_ = std::vector<int>();  // Growing would hold both tables.
  levels_.resize(size);
  const int last_diagonal = pairing.columns() - pairing.rows();
  const int* below = nullptr;
  std::size_t filled = 0;
  for (std::size_t spare = cost; spare > 0; --spare) {
    const auto level = std::span(levels_).subspan(filled, (2 * spare) + 1);
    fill_level(pairing, level, below, last_diagonal - static_cast<int>(spare));
    below = level.data();
    filled += level.size();
  }

  int row = pairing.rows();
  int column = pairing.columns();
  for (int spare = 0; row > 0;) {
    if (column > 0 && pairing.equal(row - 1, column - 1)) {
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
  return static_cast<u32>(pairing.columns() - column);
}

}  // namespace warpmatch
