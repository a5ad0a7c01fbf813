#include "plan/myers_table.hpp"

#include <algorithm>
#include <numeric>

#include "base/arithmetic.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

// Bytes with one code are one class, and so are all bytes that match nothing. Returns a byte of each class.
std::vector<u8> merge_bytes(const Variants& variants, std::span<const u32> members, std::array<u8, 256>& class_of) {
  const PatternView patterns = variants.view();
  std::array<bool, 256> is_used{};
  for (const u32 variant : members) {
    for (const u8 symbol : variants[variant]) is_used[symbol] = true;
  }
  const auto identity = [&](u8 byte) {
    const u8 code = patterns.codes[byte];
    return patterns.symbols_are_sets != 0 || is_used[code] ? int{code} : -1;
  };
  std::vector<u8> examples;
  for (std::size_t byte = 0; byte < class_of.size(); ++byte) {
    const auto found = std::ranges::find(examples, identity(static_cast<u8>(byte)), identity);
    class_of[byte] = static_cast<u8>(found - examples.begin());
    if (found == examples.end()) examples.push_back(static_cast<u8>(byte));
  }
  return examples;
}

// For each symbol, the classes that match it.
class ClassesOfSymbol {
 public:
  ClassesOfSymbol(PatternView patterns, std::vector<u8> examples)
      : patterns_(patterns), examples_(std::move(examples)) {}

  std::span<const u32> operator[](u8 symbol) {
    std::vector<u32>& classes = known_[symbol];
    if (!classes.empty()) return classes;
    for (u32 index = 0; index < examples_.size(); ++index) {
      if (matches(patterns_, examples_[index], symbol)) classes.push_back(index);
    }
    return classes;
  }

 private:
  PatternView patterns_;
  std::vector<u8> examples_;
  std::array<std::vector<u32>, 256> known_;
};

}  // namespace

u32 scanned_words(u32 pattern_length, u32 max_errors) {
  const std::size_t enough = std::max(tuning::kLeastScannedLength, tuning::kScannedPerError * max_errors);
  return divide_up(static_cast<u32>(std::min<std::size_t>(pattern_length, enough)), kWordRows);
}

u32 busy_words(u32 words, u32 max_errors) {
  return std::min(words, divide_up((2 * max_errors) + tuning::kSpareBusyRows, kWordRows));
}

MyersTable::MyersTable(const Variants& variants, std::vector<u32> group, u32 errors, bool compares_windows,
                       const MemoryBudget& budget, std::uint64_t used)
    : members(std::move(group)),
      max_errors(errors),
      hamming(compares_windows),
      words(scanned_words(variants.length(members.front()), errors)),
      width(members.size() >= tuning::kLeastPackedVariants ? kPackWidth : 1) {
  std::iota(class_of.begin(), class_of.end(), 0);
  std::vector<u8> examples(class_of.begin(), class_of.end());
  if (width > 1) examples = merge_bytes(variants, members, class_of);
  classes = static_cast<u32>(examples.size());
  const std::size_t size = round_up(members.size(), width) * classes * words;
  budget.require(used + (size * sizeof(u32)), "the patterns' tables");
  masks.resize(size, 0);

  const MyersView table = view();
  ClassesOfSymbol classes_of(variants.view(), std::move(examples));
  for (u32 member = 0; member < members.size(); ++member) {
    const std::span<const u8> symbols = variants[members[member]];
    const u32 spare_rows = kWordRows - first_word_rows(table, static_cast<u32>(symbols.size()));
    for (u32 byte_class = 0; byte_class < classes; ++byte_class) {
      masks[mask_index(table, member, byte_class, 0)] = (1U << spare_rows) - 1;
    }
    const u32 scanned = (words * kWordRows) - spare_rows;
    u32 row = spare_rows;
    for (const u8 symbol : symbols.last(scanned)) {
      for (const u32 byte_class : classes_of[symbol]) {
        masks[mask_index(table, member, byte_class, row / kWordRows)] |= 1U << (row % kWordRows);
      }
      ++row;
    }
    warm_up = std::max(warm_up, scanned + max_errors);
  }
}

}  // namespace warpmatch
