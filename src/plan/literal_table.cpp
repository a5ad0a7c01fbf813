#include "plan/literal_table.hpp"

#include <algorithm>
#include <vector>

#include "plan/key_table.hpp"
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

}  // namespace

LiteralTable::LiteralTable(const Variants& variants, u32 only_variant)
    : variant(only_variant), length(variants.length(variant)) {
  const std::span<const u8> symbols = variants[variant];
  const bool is_plain = std::ranges::all_of(symbols, [&](u8 symbol) { return variants.test_for(symbol).mask != 0; });

  double pass_rate = 1;
  u32 taken = 0;
  for (const u32 offset : rarest_offsets(variants, symbols, kMaxProbes)) {
    if (taken == probe_count) {
      if (pass_rate <= tuning::kLiteralPassRate) break;
      probe_count *= 2;
    }
    probes[taken++] = {offset, variants.test_for(symbols[offset])};
    pass_rate *= variants.frequency(symbols[offset]);
  }
  probes_decide = is_plain && taken == length;

  // The first half of the key is tested first, so it is the part that has to be rare.
  const u32 key_length = std::min(length, kMaxKeyLength);
  const u32 first_half = std::min(length, kMaxKeyLength / 2);
  const u32 start = rarest_window(variants, symbols.first(length - key_length + first_half), first_half);
  std::array<u8, kMaxKeyLength> values{};
  std::array<u8, kMaxKeyLength> masks{};
  for (u32 i = 0; i < key_length; ++i) {
    values[i] = variants.test_for(symbols[start + i]).value;
    masks[i] = variants.test_for(symbols[start + i]).mask;
  }
  key = read_key(values.data(), key_length, 0);
  key_mask = read_key(masks.data(), key_length, 0);
  key_reach = length - start;
  key_decides = is_plain && key_length == length;
}

}  // namespace warpmatch
