// What to look for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/options.hpp"

namespace warpmatch {

enum class PatternFormat : std::uint8_t {
  automatic,  ///< FASTA by extension, or by a leading `>` when the text is sequences; else lines.
  lines,      ///< One pattern a line; blank lines are skipped.
  fasta,      ///< Named by each header's first word.
};

struct PatternFileOptions {
  PatternFormat format = PatternFormat::automatic;
  /// The text to be searched is FASTA or FASTQ.
  bool text_is_sequences = false;
  /// Under `dna`, white space around a line is dropped, and a letter that is not IUPAC is an error that names its line.
  Alphabet alphabet = Alphabet::bytes;
};

/// Literal patterns, numbered from 0 in the order added. Duplicates are kept.
class PatternList {
 public:
  PatternList() = default;
  PatternList(std::initializer_list<std::string_view> texts);
  explicit PatternList(const std::vector<std::string>& texts);

  /// A pattern without a name is called by its text.
  void add(std::string_view text, std::string_view name = {});
  /// Adds the patterns of a plain or gzip file; `-` is standard input. After an error the list is unchanged.
  void add_file(const std::string& path, const PatternFileOptions& options = {});

  [[nodiscard]] std::size_t size() const noexcept { return entries_.size(); }
  [[nodiscard]] std::string_view text(std::size_t index) const;
  [[nodiscard]] std::string_view name(std::size_t index) const;
  /// Whether every pattern is valid UTF-8.
  [[nodiscard]] bool is_utf8() const;

 private:
  struct Entry {
    std::size_t text_end;
    std::size_t name_end;
  };
  std::string bytes_;  // Each pattern's text, then its name.
  std::vector<Entry> entries_;
};

}  // namespace warpmatch
