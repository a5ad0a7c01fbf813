#include "plan/literal_table.hpp"

#include <algorithm>
#include <vector>

#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

// The offsets of the rarest symbols, rarest first. A symbol that is taken already counts as commoner, since a text
// that has it once may have runs of it.
std::vector<u32> rarest_offsets(const Variants& variants, std::span<const u8> symbols, std::size_t count) {
  std::vector<u32> offsets;
  std::array<float, 256> uses{};
  while (offsets.size() < std::min(count, symbols.size())) {
    u32 best = 0;
    float best_score = 0;
    for (u32 offset = 0; offset < symbols.size(); ++offset) {
      const float score = 1 / (variants.frequency(symbols[offset]) * (1 + (uses[symbols[offset]] / 4)));
      if (score > best_score && std::ranges::find(offsets, offset) == offsets.end()) {
        best = offset;
        best_score = score;
      }
    }
    offsets.push_back(best);
    ++uses[symbols[best]];
  }
  return offsets;
}

// Where the `length` symbols begin that a text is least likely to hold.
u32 rarest_window(const Variants& variants, std::span<const u8> symbols, u32 length) {
  int rarity = 0;
  for (const u8 symbol : symbols.first(length)) rarity += variants.rarity(symbol);
  u32 best = 0;
  int greatest = rarity;
  for (u32 start = 1; start + length <= symbols.size(); ++start) {
    rarity += variants.rarity(symbols[start + length - 1]) - variants.rarity(symbols[start - 1]);
    if (rarity > greatest) best = start;
    greatest = std::max(greatest, rarity);
  }
  return best;
}

void choose_probes(const Variants& variants, LiteralTable::Entry& entry) {
  const std::span<const u8> symbols = variants[entry.literal.variant];
  double pass_rate = 1;
  u32 taken = 0;
  for (const u32 offset : rarest_offsets(variants, symbols, LiteralTable::kMaxProbes)) {
    if (taken == entry.probe_count) {
      if (pass_rate <= tuning::kLiteralPassRate) break;
      entry.probe_count *= 2;
    }
    entry.probes[taken++] = {offset, variants.test_at(entry.literal.variant, offset)};
    pass_rate *= variants.frequency(symbols[offset]);
  }
  entry.probes_decide = entry.literal.is_plain && taken == entry.literal.length;
}

// The first half of the key is tested first, so it is the part that has to be rare.
void choose_key(const Variants& variants, Literal& literal) {
  const u32 key_length = std::min(literal.length, kWordBytes);
  const u32 first_half = std::min(literal.length, kWordBytes / 2);
  const u32 start =
      rarest_window(variants, variants[literal.variant].first(literal.length - key_length + first_half), first_half);
  u64 values = 0;
  u64 masks = 0;
  for (u32 i = 0; i < key_length; ++i) {
    const ByteTest test = variants.test_at(literal.variant, start + i);
    values |= u64{test.value} << (8 * i);
    masks |= u64{test.mask} << (8 * i);
  }
  literal.key = halves_of(values);
  literal.key_mask = halves_of(masks);
  literal.key_reach = literal.length - start;
  literal.key_decides = literal.is_plain && key_length == literal.length;
}

}  // namespace

LiteralTable::LiteralTable(const Variants& variants, std::vector<u32> group, const Workshop& workshop)
    : members(std::move(group)) {
  workshop.require(bytes());
  entries.reserve(members.size());
  for (const u32& variant : members) {
    Entry& entry = entries.emplace_back();
    Literal& literal = entry.literal;
    literal.variant = variant;
    literal.length = variants.length(variant);
    literal.spelling = variants.spelling_offset(variant);
    literal.folding = variants.folding_of(variant);
    literal.is_plain = variants.is_plain(variant);
    choose_key(variants, literal);
    choose_probes(variants, entry);
    if (literal.is_plain)
      entry.fallback = std::make_unique<Fallback>(variants, std::span(&variant, 1), *workshop.reserve);
  }
}

}  // namespace warpmatch
