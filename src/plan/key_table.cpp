#include "plan/key_table.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

#include "base/arithmetic.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

constexpr std::size_t kLeastSlots = 1024;

std::size_t slots_for(std::size_t keys) { return std::max(std::bit_ceil(keys), kLeastSlots); }

// Turns a hash into an index below `slots`.
u32 shift_for(std::size_t slots) { return 32 - static_cast<u32>(std::countr_zero(slots)); }

// Negative if the window holds a symbol that no key can stand for.
int window_rarity(const Variants& variants, std::span<const u8> window) {
  int rarity = 0;
  for (const u8 symbol : window) rarity += variants.rarity(symbol);
  return rarity;
}

// Gives each variant its rarest key, unless that is crowded: patterns that share a prefix then part ways.
class KeyChooser {
 public:
  KeyChooser(const Variants& variants, const KeyTable& table)
      : variants_(variants),
        table_(table.view()),
        key_length_(table.key_length),
        uses_(slots_for(4 * table.entries.size())),
        shift_(shift_for(uses_.size())) {}

  KeyEntry choose(u32 variant) {
    const std::span<const u8> symbols = variants_[variant];
    u32 best = rarest_window(variants_, symbols, key_length_);
    for (u32 start = 0; start + key_length_ <= symbols.size() && uses_of(symbols, best) >= tuning::kCrowdedKey;
         ++start) {
      const bool is_plain = window_rarity(variants_, symbols.subspan(start, key_length_)) >= 0;
      if (is_plain && uses_of(symbols, start) < uses_of(symbols, best)) best = start;
    }
    const Key key = key_of(symbols, best);
    u8& uses = uses_of(key);
    if (uses < std::numeric_limits<u8>::max()) ++uses;
    return {key, variant, static_cast<u32>(symbols.size()) - best};
  }

 private:
  [[nodiscard]] Key key_of(std::span<const u8> symbols, u32 start) const {
    std::array<u8, kMaxFoldedKeyLength> bytes{};
    for (u32 i = 0; i < key_length_; ++i) bytes[i] = variants_.test_for(symbols[start + i]).value;
    return key_at(table_, bytes.data(), kMaxFoldedKeyLength, 0);
  }
  u8& uses_of(std::span<const u8> symbols, u32 start) { return uses_of(key_of(symbols, start)); }
  u8& uses_of(Key key) { return uses_[hash_key(key) >> shift_]; }

  const Variants& variants_;
  KeyFilterView table_;
  u32 key_length_;
  std::vector<u8> uses_;
  u32 shift_;
};

}  // namespace

u32 longest_key(const Variants& variants, u32 variant) {
  u32 longest = 0;
  u32 run = 0;
  for (const u8 symbol : variants[variant]) {
    run = variants.test_for(symbol).mask != 0 ? run + 1 : 0;
    longest = std::max(longest, run);
    if (longest == variants.max_key_length()) break;
  }
  return longest;
}

u32 rarest_window(const Variants& variants, std::span<const u8> symbols, u32 length) {
  u32 best = 0;
  int rarity = window_rarity(variants, symbols.first(length));
  int greatest = rarity;
  for (u32 start = 1; start + length <= symbols.size(); ++start) {
    rarity += variants.rarity(symbols[start + length - 1]) - variants.rarity(symbols[start - 1]);
    if (rarity > greatest) best = start;
    greatest = std::max(greatest, rarity);
  }
  return best;
}

std::uint64_t KeyTable::bytes_needed(std::size_t members) {
  return (slots_for(members) * (tuning::kFilterWordsPerKey + 2) * sizeof(u32)) + (2 * members * sizeof(KeyEntry));
}

KeyTable::KeyTable(const Variants& variants, std::span<const u32> members)
    : filter(slots_for(members.size() * tuning::kFilterWordsPerKey)),
      buckets(slots_for(members.size()) + 1),
      entries(members.size()),
      filter_shift(shift_for(filter.size())),
      bucket_shift(shift_for(buckets.size() - 1)) {
  for (const u32 variant : members) key_length = std::min(key_length, longest_key(variants, variant));
  std::array<u8, kMaxFoldedKeyLength> masks{};
  masks.fill(variants.key_mask());
  mask = read_key(masks.data(), key_length, 0);
  far_mask = read_key(masks.data(), key_length, kMaxKeyLength);

  KeyChooser chooser(variants, *this);
  std::vector<KeyEntry> chosen;
  chosen.reserve(members.size());
  for (const u32 variant : members) {
    const KeyEntry entry = chosen.emplace_back(chooser.choose(variant));
    const u32 hash = hash_key(entry.key);
    filter[hash >> filter_shift] |= filter_bits(hash);
    ++buckets[hash >> bucket_shift];
    least_reach = std::min(least_reach, entry.reach);
    greatest_reach = std::max(greatest_reach, entry.reach);
  }
  // Each bucket's end counts down to its beginning.
  std::partial_sum(buckets.begin(), buckets.end(), buckets.begin());
  for (const KeyEntry& entry : chosen) entries[--buckets[hash_key(entry.key) >> bucket_shift]] = entry;
}

std::pair<u32, u32> KeyTable::key_positions(Range range) const {
  return {subtract_to_zero(range.from + 1, greatest_reach), subtract_to_zero(range.to + 1, least_reach)};
}

}  // namespace warpmatch
