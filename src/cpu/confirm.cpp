// The last step of core/seeds.hpp. Suspects are few, and each has its own pattern and text.
#include <array>

#include "cpu/engines.hpp"

namespace warpmatch::cpu {
namespace {

template <bool kIsLong>
void confirm_block(const MyersView& table, u32 member, Range ends, Scan& scan) {
  const u32 variant = table.variants[member];
  const u32 words = kIsLong ? confirmed_words(table) : 1;
  const u32 first_rows = words < table.words ? kWordRows : first_word_rows(table, length_of(scan.patterns, variant));
  std::array<Deltas, kIsLong ? kMaxConfirmedWords : 1> column{};
  std::fill_n(column.begin(), words, Deltas{~0U, 0});
  column[0].plus <<= kWordRows - first_rows;
  u32 cost = first_rows + ((words - 1) * kWordRows);

  const u32* masks = table.masks + mask_index(table, member, 0, table.words - words);
  const std::size_t class_stride = std::size_t{table.words} * table.width;
  for (u32 position = confirm_from(table, ends); position < ends.to; ++position) {
    const u32* mask = masks + (table.class_of[scan.text[position]] * class_stride);
    Deltas horizontal{};
    for (u32 word = 0; word < words; ++word, mask += table.width) horizontal = advance(column[word], *mask, horizontal);
    cost += (horizontal.plus >> 31) - (horizontal.minus >> 31);
    if (cost <= table.max_errors && position >= ends.from) scan.report({position + 1, variant, cost});
  }
}

}  // namespace

void confirm(const SeedTable& table, std::span<const u64> suspects, Range range, Scan& scan) {
  const SeedView seeds = table.view();
  const MyersView myers = table.scan.view();
  for (const u64 suspect : suspects) {
    const u32 member = member_of(suspect);
    const Range ends = ends_of(seeds, suspect, range);
    if (myers.hamming != 0) {
      End end{ends.to, myers.variants[member], 0};
      end.cost = confirmed_cost(myers, scan.patterns, scan.text, end);
      if (end.cost <= myers.max_errors) scan.report(end);
    } else {
      (myers.words > 1 ? confirm_block<true> : confirm_block<false>)(myers, member, ends, scan);
    }
  }
}

}  // namespace warpmatch::cpu
