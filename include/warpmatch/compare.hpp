// Distances between whole strings: of one pair, of paired lists, of all pairs, and joins.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "warpmatch/options.hpp"
#include "warpmatch/searcher.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch {

/// Fewer than 2^32 strings, each of fewer than 2^30 symbols. Those in a GPU's memory are compared on that GPU, but pass
/// through the host, which sorts and numbers their symbols.
using Strings = std::variant<Column, Scattered, DeviceText>;

/// What a comparison did.
struct CompareSummary {
  std::string explanation;  ///< What was chosen and why, for people to read.
  Usage usage;
};

struct CompareOptions {
  /// Under `hamming`, strings of unequal lengths are an error; to a join they are no pair.
  Metric metric = Metric::edit;
  /// Symbols are equal or not. Under `utf8` an invalid byte equals itself; `dna` ignores case and reads U as T.
  Alphabet alphabet = Alphabet::bytes;
  bool ignore_case = false;
  /// k. A larger distance comes back as k + 1, and takes less time.
  std::optional<std::uint32_t> max_errors{};
  Resources resources{};
  /// `engine` is `auto`; for pairs `diagonals`, `band` or `table`; for all pairs and joins `dense`, `pairs` or
  /// `pieces`. `chunk_size` counts the left strings of a batch, and `hit_buffer` the pairs that a batch may find.
  Overrides overrides{};
  /// Hears, on the caller's thread, how many left strings are done. It may throw to cancel.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress{};
  /// Filled in if it is given.
  CompareSummary* summary = nullptr;
};

[[nodiscard]] std::uint32_t distance(std::string_view left, std::string_view right, const CompareOptions& options = {});
/// Of first with first, second with second, and so on. The lists must be as long.
[[nodiscard]] std::vector<std::uint32_t> distances(const Strings& left, const Strings& right,
                                                   const CompareOptions& options = {});

struct EditScript {
  std::uint32_t cost = 0;
  /// An optimal alignment in symbols, of `=`, `X`, `I` (only in the left string) and `D` (only in the right).
  /// Empty if the cost is above `max_errors`.
  std::string cigar;

  friend bool operator==(const EditScript&, const EditScript&) = default;
};

/// In memory that is linear in the strings.
[[nodiscard]] EditScript edit_script(std::string_view left, std::string_view right, const CompareOptions& options = {});
[[nodiscard]] std::vector<EditScript> edit_scripts(const Strings& left, const Strings& right,
                                                   const CompareOptions& options = {});

/// The distance of left string i and right string j is at `i * right strings + j`.
[[nodiscard]] std::vector<std::uint32_t> distance_matrix(const Strings& left, const Strings& right,
                                                         const CompareOptions& options = {});

/// Room for a matrix, which `max_memory` does not count.
struct MatrixMemory {
  std::uint32_t* costs = nullptr;
  std::uint64_t size = 0;  ///< In costs.
  /// That GPU then does the work. It must have no work queued that uses this memory.
  bool is_on_gpu = false;
};

void distance_matrix(const Strings& left, const Strings& right, MatrixMemory out, const CompareOptions& options = {});

/// A fraction from 0 to 1, so that 0.9 can be compared without rounding error.
struct Ratio {
  std::uint64_t numerator = 0;
  std::uint64_t denominator = 1;
};

/// It needs at least one of `compare.max_errors`, `min_ratio` and `top`, and a pair must pass all that are given.
struct JoinOptions {
  CompareOptions compare{};
  /// Of 1 - cost / longer length; under `indel`, of 1 - cost / sum of lengths.
  std::optional<Ratio> min_ratio{};
  /// Each left string keeps only this many of its cheapest pairs. Ties go to the earlier right string.
  std::optional<std::uint32_t> top{};
};

/// Compressed sparse rows. Left string `first_left + i` has the pairs from `offsets[i]` to `offsets[i + 1]`, in the
/// order of cost and then of right string.
struct Links {
  std::uint64_t first_left = 0;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::uint32_t> right;
  std::vector<std::uint32_t> cost;

  friend bool operator==(const Links&, const Links&) = default;
};

/// All close pairs; an empty string is in none. Without `right`, `left` is joined with itself: each pair once with the
/// earlier string on the left, or under `top` each string against all the others.
[[nodiscard]] Links join(const Strings& left, const std::optional<Strings>& right, const JoinOptions& options);
/// Hands over the same in batches of left strings, on the caller's thread, in memory that does not grow with the
/// result. The sink returns false to stop.
void join(const Strings& left, const std::optional<Strings>& right, const JoinOptions& options,
          const std::function<bool(const Links&)>& sink);

}  // namespace warpmatch
