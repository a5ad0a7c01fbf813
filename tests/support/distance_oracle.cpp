#include "support/distance_oracle.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <sstream>

namespace warpmatch::test {
namespace {

// ASCII, then code points above the surrogates.
char32_t letter_number(std::size_t number) {
  return static_cast<char32_t>(number < 128 ? number ^ 64 : 0x10000 + number);
}

}  // namespace

void List::add(const std::u32string& text) {
  texts_.push_back(text);
  for (const char32_t letter : text) {
    if (letter >= 128) {
      bytes_ += static_cast<char>(0xF0 | (letter >> 18));
      for (const int shift : {12, 6, 0}) bytes_ += static_cast<char>(0x80 | ((letter >> shift) & 0x3F));
    } else {
      bytes_ += static_cast<char>(letter);
    }
  }
  offsets_.push_back(std::ssize(bytes_));
}

std::u32string Letters::text(std::size_t length) const {
  std::u32string result(length, 0);
  // Half are among a few, or large alphabets would match nowhere; those differ only in high bits.
  for (char32_t& letter : result)
    letter =
        letter_number(random.one_in(2) ? random.below(count) : random.below(4) * std::bit_floor(count - 1) / 2 % count);
  return result;
}

std::u32string Letters::mutate(std::u32string original, std::size_t edits, Metric metric) const {
  for (; edits > 0 && !original.empty(); --edits) {
    const std::size_t kind = metric == Metric::hamming ? 0 : random.below(3);
    original.replace(random.below(original.size()), kind == 1 ? 0 : 1, text(kind == 2 ? 0 : 1));
  }
  return original;
}

std::u32string Letters::all() const {
  std::u32string result;
  for (std::size_t number = 0; number < count; ++number) result += letter_number(number);
  return result;
}

std::uint32_t plain_distance(const std::u32string& left, const std::u32string& right, Metric metric) {
  if (metric == Metric::hamming)
    return std::inner_product(left.begin(), left.end(), right.begin(), 0U, std::plus(), std::not_equal_to());
  const std::uint32_t substitution = metric == Metric::indel ? 2 : 1;
  std::vector<std::uint32_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char32_t letter : left) {
    std::uint32_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::uint32_t along = diagonal + (letter == right[column - 1] ? 0 : substitution);
      diagonal = row[column];
      row[column] = std::min(along, std::min(row[column], row[column - 1]) + 1);
    }
  }
  return row.back();
}

std::string fault_of(const EditScript& script, const std::u32string& left, const std::u32string& right, Metric metric) {
  std::istringstream runs(script.cigar);
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t cost = 0;
  std::size_t count = 0;
  for (char operation = 0, last = 0; runs >> count >> operation; last = operation) {
    if (count == 0 || operation == last) return "a run is empty or split";
    if (operation != '=' && metric == (operation == 'X' ? Metric::indel : Metric::hamming))
      return "the metric lacks a step";
    for (cost += operation == '=' ? 0 : count; count > 0; --count) {
      const bool is_diagonal = operation == '=' || operation == 'X';
      if (is_diagonal && (left.at(row) == right.at(column)) != (operation == '=')) return "= and X are mixed up";
      row += operation != 'D' ? 1 : 0;
      column += operation != 'I' ? 1 : 0;
    }
  }
  if (row != left.size() || column != right.size()) return "it does not span the strings";
  return cost == script.cost ? "" : "its steps have another cost";
}

Links plain_join(const List& left, const List* right, const JoinOptions& options) {
  const Metric metric = options.compare.metric;
  const std::vector<std::u32string>& others = (right != nullptr ? *right : left).texts();
  Links links;
  for (std::size_t row = 0; row < left.texts().size(); ++row) {
    const std::u32string& text = left.texts()[row];
    std::vector<std::pair<std::uint32_t, std::uint32_t>> found;
    for (std::uint32_t index = 0; index < others.size(); ++index) {
      const std::u32string& other = others[index];
      if (right == nullptr && (options.top ? index == row : index <= row)) continue;
      if (text.empty() || other.empty() || (metric == Metric::hamming && text.size() != other.size())) continue;
      const std::uint32_t cost = plain_distance(text, other, metric);
      const std::size_t length =
          metric == Metric::indel ? text.size() + other.size() : std::max(text.size(), other.size());
      const Ratio least = options.min_ratio.value_or(Ratio{});
      if (cost <= options.compare.max_errors.value_or(cost) &&
          (length - cost) * least.denominator >= least.numerator * length)
        found.emplace_back(cost, index);
    }
    std::ranges::sort(found);
    found.resize(std::min<std::size_t>(found.size(), options.top.value_or(~0U)));
    for (const auto& [cost, index] : found) {
      links.cost.push_back(cost);
      links.right.push_back(index);
    }
    links.offsets.push_back(std::ssize(links.right));
  }
  return links;
}

}  // namespace warpmatch::test
