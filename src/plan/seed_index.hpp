// The index from a key's slot to its entries, in CSR; core/seeds.hpp describes it.
//
// Threads drop their entries into bins by the slot's top bits, and each bin is then sorted alone, in the cache.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/huge_pages.hpp"
#include "core/seeds.hpp"

namespace warpmatch {

class SeedIndex {
 public:
  // Of the bins and the index together, while it is built.
  static constexpr u64 kBytesPerEntry = 20;
  // Zeros after the last entry, so that any bucket can be read in whole vectors.
  static constexpr u32 kSpareEntries = 16;

  // Collects the entries of one thread.
  class Bins {
   public:
    Bins(const SeedIndex& index, u64 expected_entries);
    // An entry's keys come together, and most repeats are dropped.
    void add(std::span<const u32> keys, u32 entry);

   private:
    friend class SeedIndex;
    struct Placed {
      u32 slot;
      u32 entry;
    };
    const SeedIndex& index_;
    std::vector<std::vector<Placed>> bins_;
    std::vector<Placed> recent_;
  };

  // fill(part, bins) is called once for each of the parts, on up to `threads` threads.
  SeedIndex(u32 key_bits, u64 expected_entries, std::size_t parts, unsigned threads,
            const std::function<void(std::size_t, Bins&)>& fill);

  static u32 slot_bits_for(u32 key_bits, u64 expected_entries);

  [[nodiscard]] u32 factor() const { return hash_.factor; }
  [[nodiscard]] u32 slot_shift() const { return hash_.slot_shift; }
  [[nodiscard]] std::span<const u32> present() const { return present_; }
  [[nodiscard]] std::span<const u32> ranks() const { return ranks_; }
  [[nodiscard]] std::span<const u32> buckets() const { return buckets_; }
  [[nodiscard]] std::span<const u32> entries() const { return std::span(entries_).first(buckets_.back()); }
  [[nodiscard]] std::span<u32> entries() { return std::span(entries_).first(buckets_.back()); }

 private:
  using Parts = std::span<const std::unique_ptr<Bins>>;

  // Returns the number of slots that are present in the bin.
  u32 mark_present(Parts parts, std::size_t bin);
  void place(Parts parts, std::size_t bin, u32 first_rank, u32 first_entry);
  [[nodiscard]] std::size_t words_per_bin() const { return std::size_t{1} << bin_shift_ >> 5; }

  SeedView hash_{};
  u32 bin_shift_;
  HugeVector<u32> present_;
  HugeVector<u32> ranks_;
  HugeVector<u32> buckets_;
  HugeVector<u32> entries_;
};

}  // namespace warpmatch
