#include "gpu/seed_triples.hpp"

#include <bit>

#include "base/parallel.hpp"
#include "gpu/kernels/jobs.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::gpu {
namespace {

constexpr u32 kPlaces = 3;
constexpr u32 kOuterSymbols = kPlaces - 1;
constexpr u32 kOuterValues = 1U << kOuterSymbols;  // Of one plane.

// Marks the keys whose second plane has this middle. `present` has a row of words for each value of that plane.
void fill_row(std::span<const u32> present, u32 length, u32 high_middle, std::span<u64> row) {
  const u32 middle_length = length - kOuterSymbols;
  const u32 row_words = (1U << length) / 32;
  for (u32 place = 0; place < kPlaces; ++place) {
    const u32 before = kOuterSymbols - place;
    const u32 before_mask = (1U << before) - 1;
    for (u32 high_outer = 0; high_outer < kOuterValues; ++high_outer) {
      const u32 high =
          (high_outer & before_mask) | (high_middle << before) | ((high_outer & ~before_mask) << middle_length);
      for (u32 word = 0; word < row_words; ++word) {
        for (u32 bits = present[(high * row_words) + word]; bits != 0; bits &= bits - 1) {
          const u32 low = (word * 32) + static_cast<u32>(std::countr_zero(bits));
          const u32 low_outer = (low & before_mask) | ((low >> middle_length) & ~before_mask);
          row[(low >> before) & (row.size() - 1)] |= u64{1} << triple_bit(place, low_outer, high_outer);
        }
      }
    }
  }
}

}  // namespace

bool SeedTriples::suit(const SeedTable& table, const Workshop& workshop) {
  constexpr u64 kTimesPresent = 4 + 2;  // The sizes of `cells` and `ranked`.
  const SeedShape& shape = table.choice.shape;
  return shape.planes == kBasePlanes && shape.stride == 1 && shape.key_length >= tuning::kShortestTripledKey &&
         shape.key_length <= tuning::kLongestTripledKey &&
         table.index.slot_shift() == 32 - (kBasePlanes * shape.key_length) &&
         workshop.budget.allows(workshop.used + (kTimesPresent * table.index.present().size_bytes()));
}

SeedTriples::SeedTriples(const SeedTable& table, const Workshop& workshop) {
  const std::span<const u32> present = table.index.present();
  const u32 length = table.choice.shape.key_length;
  const std::size_t side = std::size_t{1} << (length - kOuterSymbols);
  cells.resize(side * side);
  const std::size_t useful_threads = divide_up(table.index.entries().size(), tuning::kTripledEntriesPerThread);
  for_each_part(side, static_cast<unsigned>(std::min<std::size_t>(threads_for(workshop.threads), useful_threads)),
                [&](std::size_t high) {
                  fill_row(present, length, static_cast<u32>(high), std::span(cells).subspan(high * side, side));
                });
  ranked.resize(present.size());
  for (std::size_t word = 0; word < ranked.size(); ++word)
    ranked[word] = present[word] | (u64{table.index.ranks()[word]} << 32);
}

}  // namespace warpmatch::gpu
