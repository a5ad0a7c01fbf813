#include "plan/seed_index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

constexpr u32 kSeedFactor = 0x9E3779B1U;

constexpr u32 kLeastSlotBits = 10;
constexpr u32 kMostSlotBits = 30;
constexpr u32 kMostBinBits = 8;
constexpr u32 kEntriesPerBinBits = 14;
constexpr u32 kRecentBits = 13;

u32 bits_for(u64 count) { return static_cast<u32>(std::bit_width(count)); }

}  // namespace

u32 SeedIndex::slot_bits_for(u32 key_bits, u64 expected_entries) {
  const u32 wanted = std::max(bits_for(expected_entries * tuning::kSeedSlotsPerEntry), tuning::kLeastSeedSlotBits);
  return std::clamp(std::min(key_bits, wanted), kLeastSlotBits, kMostSlotBits);
}

SeedIndex::Bins::Bins(const SeedIndex& index, u64 expected_entries)
    : index_(index), bins_(index.present_.size() / index.words_per_bin()), recent_(1U << kRecentBits, {~0U, 0}) {
  for (std::vector<Placed>& bin : bins_) bin.reserve(expected_entries * 5 / 4 / bins_.size());
}

void SeedIndex::Bins::add(std::span<const u32> keys, u32 entry) {
  for (const u32 key : keys) {
    const u32 slot = slot_of(index_.hash_, key);
    Placed& recent = recent_[(slot * kSeedFactor) >> (32 - kRecentBits)];
    if (recent.slot == slot && recent.entry == entry) continue;
    recent = {slot, entry};
    bins_[slot >> index_.bin_shift_].push_back({slot, entry});
  }
}

SeedIndex::SeedIndex(u32 key_bits, u64 expected_entries, std::size_t parts, unsigned threads,
                     const std::function<void(std::size_t, Bins&)>& fill) {
  const u32 slot_bits = slot_bits_for(key_bits, expected_entries);
  hash_.slot_shift = 32 - slot_bits;
  hash_.factor = key_bits <= slot_bits ? 1U << hash_.slot_shift : kSeedFactor;
  const u32 bin_bits =
      std::min({subtract_to_zero(bits_for(expected_entries), kEntriesPerBinBits), kMostBinBits, slot_bits - 5});
  bin_shift_ = slot_bits - bin_bits;
  present_.resize(std::size_t{1} << slot_bits >> 5, 0);
  ranks_.resize(present_.size());

  std::vector<std::unique_ptr<Bins>> filled(parts);
  for_each_part(parts, threads, [&](std::size_t part) {
    filled[part] = std::make_unique<Bins>(*this, expected_entries / parts);
    fill(part, *filled[part]);
  });

  const std::size_t bins = std::size_t{1} << bin_bits;
  std::vector<u32> first_ranks(bins + 1);
  std::vector<u32> first_entries(bins + 1);
  for_each_part(bins, threads, [&](std::size_t bin) {
    first_ranks[bin + 1] = mark_present(filled, bin);
    for (const auto& part : filled) first_entries[bin + 1] += static_cast<u32>(part->bins_[bin].size());
  });
  std::partial_sum(first_ranks.begin(), first_ranks.end(), first_ranks.begin());
  std::partial_sum(first_entries.begin(), first_entries.end(), first_entries.begin());

  buckets_.resize(std::size_t{first_ranks.back()} + 1);
  buckets_.back() = first_entries.back();
  entries_.resize(std::size_t{first_entries.back()} + kSpareEntries);
  std::fill(entries_.end() - kSpareEntries, entries_.end(), 0);
  for_each_part(bins, threads, [&](std::size_t bin) { place(filled, bin, first_ranks[bin], first_entries[bin]); });
}

u32 SeedIndex::mark_present(Parts parts, std::size_t bin) {
  for (const auto& part : parts) {
    for (const auto [slot, entry] : part->bins_[bin]) present_[slot / 32] |= 1U << (slot % 32);
  }
  u32 rank = 0;
  for (std::size_t word = bin * words_per_bin(); word < (bin + 1) * words_per_bin(); ++word) {
    ranks_[word] = std::exchange(rank, rank + static_cast<u32>(std::popcount(present_[word])));
  }
  return rank;
}

void SeedIndex::place(Parts parts, std::size_t bin, u32 first_rank, u32 first_entry) {
  const std::size_t last_word = ((bin + 1) * words_per_bin()) - 1;
  const std::span ends(&buckets_[first_rank], ranks_[last_word] + static_cast<u32>(std::popcount(present_[last_word])));
  std::ranges::fill(ends, 0);
  for (const auto& part : parts) {
    for (auto& [slot, entry] : part->bins_[bin]) {
      slot = ranks_[slot / 32] + static_cast<u32>(std::popcount(present_[slot / 32] & ((1U << (slot % 32)) - 1)));
      ++ends[slot];
    }
  }
  // Each bucket's end counts down to its beginning.
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin(), std::plus<>(), first_entry);
  for (const auto& part : parts) {
    for (const auto [rank, entry] : std::exchange(part->bins_[bin], {})) entries_[--ends[rank]] = entry;
  }
  for (std::size_t word = bin * words_per_bin(); word <= last_word; ++word) ranks_[word] += first_rank;
}

}  // namespace warpmatch
