// Searching.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/hits.hpp"
#include "warpmatch/options.hpp"
#include "warpmatch/patterns.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch {

enum class RowFormat : std::uint8_t { tsv, bed, jsonl, sam };

/// What goes above the rows, with its line end; empty if the format has nothing.
[[nodiscard]] std::string_view row_header(RowFormat format);
/// SAM also needs this line above its rows for each record, which `Observer::record` names.
[[nodiscard]] std::string sam_reference_line(std::string_view name, std::uint64_t length);

/// Hears of a search while it runs. Either may be empty; they are called as a sink is, and may throw to cancel it.
struct Observer {
  /// Bytes of the text or current file whose hits have been handed over, after any decompression. The total may be an
  /// estimate.
  std::function<void(std::uint64_t done, std::optional<std::uint64_t> total)> progress{};
  /// Each record that is not empty, with hits or without, once its length is known.
  std::function<void(std::string_view name, std::uint64_t length)> record{};
};

/// What a searcher has done so far.
struct Usage {
  struct Device {
    std::string name;  ///< `cpu`, `cuda:0`, ...
    std::uint64_t bytes = 0;
    double seconds = 0;                      ///< In each search, from its first chunk to its last.
    std::uint64_t bytes_too_repetitive = 0;  ///< For seeds, so that a slower scan took them; for each group.
  };
  std::vector<Device> devices;  ///< Those that scanned.
  std::string gpu_decision;     ///< Under `auto`: whether a GPU was started, and why.
};

/// Patterns made ready for search. Copies are cheap, and any number of threads may search with one at once.
///
/// A sink is called in order and one call at a time, but from any of the search's threads. It returns false to stop
/// the search. What it throws comes out of the search.
class Searcher {
 public:
  explicit Searcher(PatternList patterns, const SearchOptions& options = {});
  // There is no move, so no searcher is ever empty.
  Searcher(const Searcher&) = default;
  Searcher& operator=(const Searcher&) = default;
  ~Searcher() = default;

  [[nodiscard]] Hits find_all(Text text, const Observer& observer = {}) const;
  [[nodiscard]] std::uint64_t count(Text text, const Observer& observer = {}) const;
  /// The hits of each pattern and cost, at `pattern * (max_errors + 1) + cost`.
  [[nodiscard]] std::vector<std::uint64_t> count_by_pattern(Text text, const Observer& observer = {}) const;
  /// The hits of each record. It takes no `Files`, nor does `contains`.
  [[nodiscard]] std::vector<std::uint64_t> count_by_record(Text text, const Observer& observer = {}) const;
  /// For each record, 1 if it has a hit and else 0. The search of a single string ends at its first.
  [[nodiscard]] std::vector<std::uint8_t> contains(Text text, const Observer& observer = {}) const;
  /// Hands over the hits in batches, in memory that does not grow with the text or the hits.
  void find(Text text, const std::function<bool(std::span<const Match>)>& sink, const Observer& observer = {}) const;
  /// Hands over the hits as whole rows, without a header. They are formatted on all threads.
  void write_rows(Text text, RowFormat format, const std::function<bool(std::string_view)>& sink,
                  const Observer& observer = {}) const;

  [[nodiscard]] const PatternList& patterns() const;
  /// What was chosen and why, for people to read.
  [[nodiscard]] std::string explain() const;
  /// What looks like a mistake in the patterns or options, for people to read.
  [[nodiscard]] std::vector<std::string> warnings() const;
  [[nodiscard]] Usage usage() const;

 private:
  class Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace warpmatch
