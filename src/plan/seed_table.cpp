#include "plan/seed_table.hpp"

#include <algorithm>
#include <bit>

#include "base/stop.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

constexpr std::size_t kBytesPerSeed = sizeof(SeedRows) + sizeof(u32);

SeedRows rows_of(std::span<const u8> symbols, bool is_leftward, const Digits& digits, u32 most_rows) {
  SeedRows rows{.low = 0, .high = 0, .wild = ~0U, .member = 0};
  for (u32 row = 0; row < std::min<std::size_t>(symbols.size(), most_rows); ++row) {
    const u32 matching = digits.matching(symbols[is_leftward ? symbols.size() - 1 - row : row]);
    const auto digit = static_cast<u32>(std::countr_zero(matching));
    rows.low |= (digit & 1) << row;
    rows.high |= ((digit >> 1) & 1) << row;
    if (matching == 1U << digit) rows.wild ^= 1U << row;
  }
  return rows;
}

}  // namespace

SeedTable::SeedTable(const Variants& variants, MyersTable myers, const SeedChoice& chosen, unsigned threads)
    : scan(std::move(myers)),
      choice(chosen),
      block_shift(block_shift_for(choice.shape, scan.words * kWordRows)),
      rows(scan.members.size() * choice.shape.pieces * choice.shape.stride),
      reaches(rows.size()),
      index(build_index(variants, threads)),
      least_reach_(std::ranges::min(reaches)),
      greatest_reach_(std::ranges::max(reaches)) {
  if (choice.shape.pieces > choice.shape.max_errors) order_seeds_by_key();
}

double SeedTable::bytes_needed(const SeedChoice& choice, std::size_t members) {
  const SeedShape& shape = choice.shape;
  const u32 slot_bits = SeedIndex::slot_bits_for(shape.planes * shape.key_length, static_cast<u64>(choice.entries));
  const u64 seeds = u64{members} * shape.pieces * shape.stride;
  return (choice.entries * SeedIndex::kBytesPerEntry) + static_cast<double>(2 * seeds * kBytesPerSeed) +
         static_cast<double>(u64{1} << slot_bits >> 2);
}

// A block is long enough to be worth its warm-up, and the ends of one candidate lie in at most two.
u32 SeedTable::block_shift_for(const SeedShape& shape, u32 pattern_length) {
  if (!shape.has_gaps) return 0;
  const u32 rows = std::min<u32>(pattern_length, tuning::kLeastScannedLength);
  return static_cast<u32>(std::bit_width(std::max({tuning::kLeastSuspectBlock - 1, 2 * shape.max_errors, rows / 4})));
}

SeedIndex SeedTable::build_index(const Variants& variants, unsigned threads) {
  const Digits digits(variants);
  const std::size_t members = scan.members.size();
  const auto entries = static_cast<u64>(choice.entries);
  const std::size_t parts = std::clamp<u64>(entries / tuning::kSeedEntriesPerThread, 1, threads);
  return {choice.shape.planes * choice.shape.key_length, entries, parts, static_cast<unsigned>(parts),
          [&](std::size_t part, SeedIndex::Bins& bins) {
            SeedKeys keys(digits, choice.shape);
            for (std::size_t member = members * part / parts; member < members * (part + 1) / parts; ++member) {
              stop_if_asked();
              add_member(static_cast<u32>(member), variants[scan.members[member]], digits, keys, bins);
            }
          }};
}

void SeedTable::add_member(u32 member, std::span<const u8> symbols, const Digits& digits, SeedKeys& keys,
                           SeedIndex::Bins& bins) {
  const SeedShape& shape = choice.shape;
  const Digits::Core core = digits.core_of(symbols);
  const auto between = [&](u32 from, u32 to) { return symbols.subspan(core.begin + from, to - from); };
  const u32 to_end = static_cast<u32>(symbols.size()) - core.begin;
  u32 seed = member * shape.pieces * shape.stride;
  for (u32 number = 0; number < shape.pieces; ++number) {
    Piece piece = shape.piece(number, core.end - core.begin);
    const bool is_leftward = piece.is_leftward;
    for (u32 offset = 0; offset < shape.stride; ++offset, ++seed) {
      const auto tested = is_leftward ? between(piece.flank, piece.end) : between(piece.begin, piece.flank);
      rows[seed] = rows_of(tested, is_leftward, digits, shape.tested_rows());
      rows[seed].member = member;
      reaches[seed] = to_end - (is_leftward ? piece.end - shape.key_length : piece.begin);
      bins.add(keys.of(between(piece.begin, piece.end), piece.allowance, is_leftward),
               (2 * seed) + (is_leftward ? kLeftward : 0));
      is_leftward ? --piece.end : ++piece.begin;
    }
  }
}

// An exact seed is in about one bucket, so a bucket's rows can lie together in memory.
void SeedTable::order_seeds_by_key() {
  constexpr u32 kUnplaced = ~0U;
  HugeVector<SeedRows> ordered_rows;
  HugeVector<u32> ordered_reaches;
  ordered_rows.reserve(rows.size());
  ordered_reaches.reserve(rows.size());
  for (u32& entry : index.entries()) {
    // A seed that has moved leaves its new number behind.
    SeedRows& old = rows[entry / 2];
    if (old.member != kUnplaced) {
      ordered_rows.push_back(old);
      ordered_reaches.push_back(reaches[entry / 2]);
      old = {.low = static_cast<u32>(ordered_rows.size() - 1), .high = 0, .wild = 0, .member = kUnplaced};
    }
    entry = (2 * old.low) + (entry % 2);
  }
  rows = std::move(ordered_rows);
  reaches = std::move(ordered_reaches);
}

SeedView SeedTable::view() const {
  return {.present = index.present().data(),
          .ranks = index.ranks().data(),
          .buckets = index.buckets().data(),
          .entries = index.entries().data(),
          .rows = rows.data(),
          .reaches = reaches.data(),
          .key_length = choice.shape.key_length,
          .factor = index.factor(),
          .slot_shift = index.slot_shift(),
          .slack = slack(),
          .block_shift = block_shift};
}

std::uint64_t SeedTable::bytes() const {
  return scan.bytes() + (rows.size() * kBytesPerSeed) + (2 * index.present().size_bytes()) +
         index.buckets().size_bytes() + index.entries().size_bytes();
}

// A piece that lost symbols at the start of the text has a key that begins before it.
std::pair<int, int> SeedTable::key_positions(Range range) const {
  const i64 first = std::max(i64{range.from} + 1 - greatest_reach_ - slack(), -i64{SeedShape::kMaxAllowance});
  const i64 last = std::min<i64>(i64{range.to} + 1 - least_reach_ + slack(), range.to);
  return {static_cast<int>(first), static_cast<int>(std::max(first, last))};
}

}  // namespace warpmatch
