// Strings with names, as a file holds them, for comparing.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/text.hpp"

namespace warpmatch {

struct RecordFileOptions {
  FileOptions file{};
  /// Reads a CSV or TSV file, and takes the cells under this heading, in any case. They are named by line number.
  std::string column{};
  /// As in `Resources`. A file that does not fit is refused.
  std::uint64_t max_memory = 0;
  /// Hears of what may not be read as it was meant.
  std::function<void(const std::string&)> warn{};
};

/// All the records of a file, in memory.
class RecordList {
 public:
  /// `-` is standard input.
  explicit RecordList(const std::string& path, const RecordFileOptions& options = {});

  [[nodiscard]] std::size_t size() const noexcept { return offsets_.size() - 1; }
  [[nodiscard]] std::string_view text(std::size_t index) const;
  [[nodiscard]] std::string name(std::size_t index) const;
  [[nodiscard]] Column column() const noexcept { return {bytes_, offsets_}; }
  /// As of a `File`. A table counts as lines.
  [[nodiscard]] InputFormat format() const noexcept { return format_; }
  [[nodiscard]] Alphabet alphabet() const noexcept { return alphabet_; }
  /// The first record that is not valid UTF-8.
  [[nodiscard]] std::optional<std::size_t> first_not_utf8() const;

 private:
  class Reader;

  std::string bytes_;
  std::vector<std::int64_t> offsets_{0};
  std::string names_;
  std::vector<std::size_t> name_ends_;  // Empty if records are named by their number.
  InputFormat format_ = InputFormat::lines;
  Alphabet alphabet_ = Alphabet::utf8;
};

}  // namespace warpmatch
