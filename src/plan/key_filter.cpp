#include "plan/key_filter.hpp"

#include <atomic>
#include <bit>
#include <cmath>

namespace warpmatch {

KeyShape key_shape(const Variants& variants, std::size_t members, u32 shortest, u32 stride, std::size_t most_words) {
  const std::size_t keys = members * stride;
  const std::size_t words = std::bit_ceil(std::max(keys + (keys / 4), tuning::kLeastFilterWords));
  return {stride, std::min(variants.longest_key(), shortest + 1 - stride), std::min(words, most_words)};
}

KeyShape choose_key_shape(const Variants& variants, std::size_t members, u32 shortest, std::size_t most_words) {
  const double chance = std::max(variants.match_chance(), tuning::kLeastMatchChance);
  for (u32 stride = std::min(kMaxKeyStride, std::bit_floor(shortest));; stride /= 2) {
    const KeyShape shape = key_shape(variants, members, shortest, stride, most_words);
    const double passing = static_cast<double>(members) * std::pow(chance, shape.length);
    const bool is_rare = shape.length == variants.longest_key() || passing <= tuning::kMostSampledPassRate;
    if (stride == 1 || (is_rare && members * stride <= most_words)) return shape;
  }
}

KeyFilter::KeyFilter(const Variants& variants, std::span<const u32> members, KeyShape chosen, const Workshop& workshop)
    : shape(chosen),
      mask(up_to_bytes(shape.length) & (variants.is_dna() ? kBaseBits : ~u64{0})),
      far_mask(up_to_bytes(subtract_to_zero(shape.length, kMaxKeyLength)) & kBaseBits),
      shift(32 - static_cast<u32>(std::countr_zero(shape.words))) {
  workshop.require(shape.words * sizeof(u32));
  words.assign(shape.words, 0);
  const auto hash_at = [&, filter = view(), spellings = variants.spellings()](std::size_t member, u32 offset) {
    return hash_key(key_at(filter, &spellings[variants.offsets()[members[member]] + offset], variants.folding()));
  };
  const auto count = static_cast<u32>(shape.words);
  workshop.in_slices(members.size(), [&](std::size_t /*slice*/, std::size_t first, std::size_t last) {
    constexpr std::size_t kAhead = 16;
    for (std::size_t member = first; member < last; ++member) {
      for (u32 offset = 0; offset < shape.stride; ++offset) {
        __builtin_prefetch(&words[word_of(hash_at(std::min(member + kAhead, last - 1), offset), count)]);
        const u32 hash = hash_at(member, offset);
        const u32 bits = filter_bits(hash, shape.stride - 1 - offset);
        // Most keys of a large set are repeats, and need not take the line from other cores.
        const std::atomic_ref word(words[word_of(hash, count)]);
        if ((bits & ~word.load(std::memory_order_relaxed)) != 0) word.fetch_or(bits, std::memory_order_relaxed);
      }
    }
  });
}

}  // namespace warpmatch
