// What to look for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/options.hpp"

namespace warpmatch {

enum class PatternFormat : std::uint8_t {
  automatic,  ///< By extension; FASTA also by a leading `>` when the text is sequences; else lines.
  lines,      ///< One pattern a line.
  fasta,      ///< Named by each header's first word.
  hex,        ///< One pattern a line, as pairs of hex digits, which are also its name.
  snort,      ///< The contents of Snort or Suricata rules that are not negated, each named `SID.N`.
  table,      ///< One column of a CSV or TSV file, named by the column `name` or `id`.
};

/// Whether one pattern's ASCII letters match in either case.
enum class Case : std::uint8_t {
  as_searched,  ///< As `SearchOptions` says.
  ignored,
};

enum class BlankLines : std::uint8_t {
  skipped,
  warned_of,  ///< And skipped.
  kept,       ///< As the empty pattern, which only a `Grep` takes.
};

struct PatternFileOptions {
  PatternFormat format = PatternFormat::automatic;
  /// The text to be searched is FASTA or FASTQ.
  bool text_is_sequences = false;
  /// Under `dna`, white space around a line is dropped, and a letter that is not IUPAC is an error that names its line.
  Alphabet alphabet = Alphabet::bytes;
  /// The heading of a table's patterns, in any case. It makes `automatic` choose a table. Empty: `pattern`, `sequence`
  /// or `seq`.
  std::string column{};
  BlankLines blank_lines = BlankLines::skipped;
  /// For lines: takes the bytes as they are stored, so that only an LF ends a pattern, and every line is one.
  bool verbatim = false;
  /// Hears of what may not be read as it was meant, such as a row without a pattern; once for each kind.
  std::function<void(const std::string&)> warn{};
};

/// Literal patterns, numbered from 0 in the order added. Duplicates are kept.
class PatternList {
 public:
  PatternList() = default;
  PatternList(std::initializer_list<std::string_view> texts);
  explicit PatternList(const std::vector<std::string>& texts);

  /// A pattern without a name is called by its text.
  void add(std::string_view text, std::string_view name = {}, Case letters = Case::as_searched);
  /// Adds the patterns of a file, which may be compressed or in UTF-16; `-` is standard input. After an error the list
  /// is unchanged.
  void add_file(const std::string& path, const PatternFileOptions& options = {});

  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  [[nodiscard]] std::string_view text(std::size_t index) const;
  [[nodiscard]] std::string_view name(std::size_t index) const;
  /// Whether it was added with `Case::ignored`.
  [[nodiscard]] bool ignores_case(std::size_t index) const;
  /// Whether every pattern is valid UTF-8.
  [[nodiscard]] bool is_utf8() const;
  /// Whether a pattern came from a hex or rule file, and so is meant as bytes.
  [[nodiscard]] bool is_binary() const noexcept { return is_binary_; }

 private:
  struct Entry {
    std::size_t text_end;
    std::size_t name_end;
  };
  std::string bytes_;  // Each pattern's text, then its name.
  std::vector<Entry> entries_;
  std::vector<bool> ignores_case_;  // Up to the last that does.
  bool is_binary_ = false;
};

}  // namespace warpmatch
