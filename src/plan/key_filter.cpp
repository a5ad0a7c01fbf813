#include "plan/key_filter.hpp"

#include <atomic>
#include <bit>
#include <cmath>

namespace warpmatch {

KeyShape choose_key_shape(const Variants& variants, std::size_t members, u32 shortest, std::size_t most_words) {
  const u32 longest_key = variants.is_dna() ? kMaxFoldedKeyLength : kMaxKeyLength;
  for (u32 stride = std::min(kMaxKeyStride, std::bit_floor(shortest));; stride /= 2) {
    const u32 length = std::min(longest_key, shortest + 1 - stride);
    const std::size_t keys = members * stride;
    const double passing = static_cast<double>(members) * std::pow(variants.match_chance(), length);
    const bool is_rare = length == longest_key || passing <= tuning::kMostSampledPassRate;
    if (const char* e = getenv("XS"); e && stride > u32(atoi(e))) continue;  // TUNE
    if (stride > 1 && !getenv("XS") && (!is_rare || keys > most_words)) continue;
    const std::size_t words = std::bit_ceil(std::max(keys + (keys / 4), tuning::kLeastFilterWords));
    return {stride, length, std::min(words << (getenv("XW") ? atoi(getenv("XW")) : 1) >> 1, most_words)};
  }
}

KeyFilter::KeyFilter(const Variants& variants, std::span<const u32> members, KeyShape chosen, const Workshop& workshop)
    : shape(chosen), shift(32 - static_cast<u32>(std::countr_zero(shape.words))) {
  workshop.require(shape.words * sizeof(u32));
  words.assign(shape.words, 0);
  const auto mask_of = [&](u32 length) {
    return halves_of((variants.key_mask() * kEachByte) & (length < kWordBytes ? first_bytes(length) : ~u64{0}));
  };
  mask = mask_of(shape.length);
  far_mask = mask_of(subtract_to_zero(shape.length, kMaxKeyLength));

  const KeyFilterView filter = view();
  const auto hash_at = [&](std::size_t member, u32 offset) {
    const u8* bytes = variants.view().spellings + variants.offsets()[members[member]] + offset;
    return hash_key(make_key(filter, halves_of(load_word(bytes)), halves_of(load_word(bytes + kWordBytes))));
  };
  workshop.in_slices(members.size(), [&](std::size_t /*slice*/, std::size_t first, std::size_t last) {
    constexpr std::size_t kAhead = 16;
    for (std::size_t member = first; member < last; ++member) {
      for (u32 offset = 0; offset < shape.stride; ++offset) {
        __builtin_prefetch(&words[hash_at(std::min(member + kAhead, last - 1), offset) >> shift]);
        const u32 hash = hash_at(member, offset);
        const u32 bits = filter_bits(hash, shape.stride - 1 - offset);
        // Most keys of a large set are repeats, and need not take the line from other cores.
        const std::atomic_ref word(words[hash >> shift]);
        if ((bits & ~word.load(std::memory_order_relaxed)) != 0) word.fetch_or(bits, std::memory_order_relaxed);
      }
    }
  });
}

}  // namespace warpmatch
