// Distances and joins on the CPU.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "plan/comparer.hpp"

namespace warpmatch::cpu {

std::unique_ptr<Comparer> make_comparer(const Codes& codes, unsigned threads);

// What that is made of. Unless it takes a number of threads, each runs on the caller's.

// One table, in words of 64 rows. The symbols are stored in 2^shift bytes.
u32 fill_one_table(const u8* rows, u32 row_count, const u8* columns, u32 column_count, u32 shift, bool is_indel);
u32 count_differences(const Codes& codes, const Pair& pair);
// As many as a vector has bits.
std::size_t tables_at_once();
void fill_tables_at_once(const Codes& codes, std::span<const Pair> pairs, std::span<u32> costs);

// The symbols, up to `most`, that agree from these two places on.
u32 common_prefix(const u8* one, const u8* other, u32 most, u32 shift);

class Wavefronts {
 public:
  // With `keeps_all`, memory is the square of the cost.
  Reach follow(const Codes& codes, const Attempt& attempt, bool keeps_all = false);
  // After a `follow` that kept all: the rows that a cost reached, by diagonal, as far as one beyond its front.
  [[nodiscard]] const int* rows_of(u32 cost) const { return rows_.data() + middle_of(cost); }

 private:
  static constexpr std::size_t kMargin = 2;
  static std::size_t middle_of(std::size_t cost) { return (cost * (cost + (2 * kMargin))) + cost + kMargin; }

  std::vector<int> rows_;
};

void sweep(const Codes& codes, Sweep& job, unsigned threads);
bool cross(const Codes& codes, const Crossing& job, unsigned threads, std::vector<Link>& links);

std::array<bool, 256> bytes_in(std::string_view text);
// Writes table[byte] for each.
void map_bytes(std::string_view text, const std::array<u8, 256>& table, u8* out);

// Sets that tell cheaply that two strings are far apart. An edit takes at most one letter and `gram` grams from each.
struct Signature {
  u64 grams;
  u32 letters;
  u32 index;  // Of the string.
};

struct Lookup {
  Range entries;  // [from, to), in the order of their indices.
  u32 limit;
};

// Appends the indices, from `least_index` on, of the entries that may be within their limit of `own`.
void sift_signatures(const Signature* entries, std::span<const Lookup> lookups, Signature own, u32 least_index,
                     u32 gram, std::vector<u32>& indices);

}  // namespace warpmatch::cpu
