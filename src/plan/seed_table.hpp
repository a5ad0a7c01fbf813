// Building the seeds of a group of variants; core/seeds.hpp describes them.
#pragma once

#include <utility>

#include "plan/myers_table.hpp"
#include "plan/seed_index.hpp"
#include "plan/seed_keys.hpp"
#include "plan/seed_shape.hpp"

namespace warpmatch {

// A shape, and what the planner expects of it.
struct SeedChoice {
  SeedShape shape;
  double entries = 0;
  double candidates = 0;  // For each position of the text.
  double suspects = 0;    // Likewise.
  // The candidates for each position that cost as much as a scan, on a CPU and on a GPU. Infinite: never give way.
  double cpu_break_even = 0;
  double gpu_break_even = 0;
};

class SeedTable {
 public:
  // The seeds are those of the scan's members.
  SeedTable(const Variants& variants, MyersTable myers, const SeedChoice& chosen, unsigned threads);

  // While it is built, and without the scan.
  static double bytes_needed(const SeedChoice& choice, std::size_t members);
  static u32 block_shift_for(const SeedShape& shape, u32 pattern_length);

  [[nodiscard]] SeedView view() const;
  [[nodiscard]] std::uint64_t bytes() const;
  // The keys of the matches that end in `range` begin in [first, last).
  [[nodiscard]] std::pair<int, int> key_positions(Range range) const;
  // At most how many more of them there are than ends.
  [[nodiscard]] u32 reach_span() const { return greatest_reach_ - least_reach_ + (2 * slack()); }

  MyersTable scan;  // It confirms suspects, and takes over where seeds lose.
  SeedChoice choice;
  u32 block_shift;
  HugeVector<SeedRows> rows;
  HugeVector<u32> reaches;
  SeedIndex index;

 private:
  SeedIndex build_index(const Variants& variants, unsigned threads);
  void add_member(u32 member, std::span<const u8> symbols, const Digits& digits, SeedKeys& keys, SeedIndex::Bins& bins);
  void order_seeds_by_key();
  [[nodiscard]] u32 slack() const { return choice.shape.has_gaps ? choice.shape.max_errors : 0; }

  u32 least_reach_ = 0;
  u32 greatest_reach_ = 0;
};

}  // namespace warpmatch
