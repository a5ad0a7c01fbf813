// Selecting whole lines or records, as `grep -F` does, with errors allowed.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "warpmatch/searcher.hpp"

namespace warpmatch {

/// What must be within k errors of a pattern.
enum class Extent : std::uint8_t {
  anywhere,  ///< Any substring.
  word,      ///< One with no letter, digit or `_` just outside it.
  record,    ///< The whole line or record.
};

/// Lines whose first 32 KiB hold a NUL are binary, unless NULs end them.
enum class BinaryFiles : std::uint8_t {
  unprinted,  ///< A NUL also ends a line. Unless records are only counted, the first that is selected ends the file.
  as_text,
  skipped,
};

enum class Printed : std::uint8_t {
  records,
  matches,  ///< Cheapest first, then leftmost, then longest, skipping those that overlap; printed from left to right.
  nothing,  ///< Records are only counted.
};

/// Parameters of the terminal's SGR sequence. An empty one leaves its part plain.
struct GrepColours {
  std::string match = "01;31";
  std::string context_match = "01;31";
  std::string path = "35";
  std::string line_number = "32";
  std::string byte_offset = "32";
  std::string separator = "36";
};

struct GrepStyle {
  Printed printed = Printed::records;
  bool paths = false;
  bool line_numbers = false;
  bool byte_offsets = false;
  bool nul_after_path = false;
  std::string label = "(standard input)";  ///< Printed for the path `-`.
  /// Records of context. If either is set, even to 0, any `group_separator` parts the groups.
  std::optional<std::uint64_t> before{};
  std::optional<std::uint64_t> after{};
  std::optional<std::string> group_separator = "--";
  std::optional<GrepColours> colours{};
};

struct GrepOptions {
  /// A pattern may be empty, or no longer than k. `report` has no effect, and a PAM or a window is refused.
  SearchOptions search{};
  /// `lines`, `fasta`, `fastq` or `jsonl`. Files whose format is `automatic` are opened as this.
  InputFormat format = InputFormat::lines;
  Extent extent = Extent::anywhere;
  bool invert = false;
  /// Of the records to select in each file.
  std::optional<std::uint64_t> max_count{};
  /// A NUL ends a line, in place of an LF.
  bool nul_ends_lines = false;
  /// The CR of a CRLF is part of its line.
  bool keeps_cr = false;
  BinaryFiles binary_files = BinaryFiles::unprinted;
  GrepStyle style{};
  /// Lets large files be mapped, which is faster. The first sets a handler for SIGBUS, so that a file that shrinks is
  /// an error; it passes other faults on.
  bool may_map_files = false;
};

/// Copies are cheap, and any number of threads may run one at once.
class Grep {
 public:
  explicit Grep(PatternList patterns, const GrepOptions& options = {});
  // There is no move, so none is ever empty.
  Grep(const Grep&) = default;
  Grep& operator=(const Grep&) = default;
  ~Grep() = default;

  /// Hands what is printed to a sink like a `Searcher`'s, and returns the number of records selected in the
  /// files that were finished without an error.
  // NOLINTNEXTLINE(modernize-use-nodiscard): the sink may be all that is wanted.
  std::uint64_t run(const Files& files, const std::function<bool(std::string_view)>& sink = {}) const;

  /// What was chosen and why, for people to read.
  [[nodiscard]] std::string explain() const;
  [[nodiscard]] Usage usage() const;

 private:
  class Impl;
  std::shared_ptr<Impl> impl_;
};

}  // namespace warpmatch
