// Whole files as lists of records.
#include "warpmatch/records.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "base/memory_budget.hpp"
#include "io/file_source.hpp"
#include "io/lists.hpp"
#include "io/record_source.hpp"
#include "io/sniff.hpp"
#include "io/table.hpp"

namespace warpmatch {

class RecordList::Reader final : private Staging {
 public:
  Reader(RecordList& list, const RecordFileOptions& options)
      : list_(list), options_(options), budget_(options.max_memory) {}

  void read(const std::string& path) {
    FileOptions file_options = options_.file;
    if (!options_.column.empty()) {
      if (file_options.field ||
          (file_options.format != InputFormat::automatic && file_options.format != InputFormat::lines))
        fail(ErrorKind::request, "only a table has columns; leave out --input and --field");
      io::Input input(path, file_options.verbatim);
      if (input.file->identity() == file_options.output) input.refuse("this file is also the output");
      input.expect_no_container();
      input.expect_text();
      return read_cells(input);
    }
    const File file(path, file_options);
    io::Input& input = io::Input::of(file);
    name_ = input.file->name();
    list_.format_ = input.format;
    list_.alphabet_ = input.alphabet;
    for (const std::string& warning : input.warnings) warn(warning);
    if (input.format == InputFormat::lines) return read_lines(input);
    if (input.format == InputFormat::raw) {
      list_.bytes_ = read_all(input, false);
      return list_.offsets_.push_back(std::ssize(list_.bytes_));
    }
    if (input.format != InputFormat::jsonl) return read_chunks(*std::make_unique<io::FileSource>(input, Margins{}));
    read_chunks(*io::read_whole_records(input, {budget_}));
    if (list_.bytes_.empty() && input.lacks_field) input.refuse("no line has text in the field " + quote(input.field));
  }

 private:
  char* stage(std::size_t bytes) override { return staging_.prepare(bytes); }

  void warn(const std::string& message) const {
    if (options_.warn) options_.warn(message);
  }

  // Strings may have as much again to spare.
  void require(std::size_t bytes, std::size_t records) const {
    const std::size_t needed = 2 * (bytes + (records * 2 * sizeof(std::int64_t)));
    if (!budget_.allows(needed))
      fail(ErrorKind::memory, "{} does not fit in {} bytes of memory; raise --max-memory", name_, budget_.limit());
  }

  [[nodiscard]] std::string read_all(io::Input& input, bool is_text) const {
    return io::read_whole(input, is_text, [&](std::uint64_t size) { require(size, 0); });
  }

  void add(std::string_view text) {
    list_.bytes_ += text;
    list_.offsets_.push_back(std::ssize(list_.bytes_));
  }

  void read_lines(io::Input& input) {
    const std::string text = read_all(input, !options_.file.verbatim);
    require(text.size(), count_newlines(text));
    list_.bytes_.reserve(text.size());
    for (std::string_view rest = text; !rest.empty();)
      add(options_.file.verbatim ? take_stored_line(rest) : io::take_listed_line(rest));
    const std::string extension = io::extension_of(input.path);
    if (options_.file.format == InputFormat::automatic && (extension == ".csv" || extension == ".tsv"))
      warn(name_ + " is read as whole lines, header and all; give --column, or --input lines");
  }

  void read_cells(io::Input& input) {
    name_ = input.file->name();
    std::string text = read_all(input, true);
    require(2 * text.size(), count_newlines(text));
    io::Doubts doubt(input, options_.warn);
    const auto add_cell = [&](const io::TableRow& row) {
      if (row.cell.find('\n') != std::string_view::npos)
        doubt(row.line, "this cell spans lines; is a quote out of place?");
      add(row.cell);
      list_.names_ += std::to_string(row.line);
      list_.name_ends_.push_back(list_.names_.size());
    };
    io::read_table(std::move(text), input, options_.column, add_cell, std::ref(doubt));
  }

  // A chunk's first record goes on from the one before. Records that begin at a header follow one that is no record.
  void read_chunks(ChunkSource& source) {
    constexpr std::size_t kChunkBytes = kMiB;
    std::vector<std::int64_t>& starts = list_.offsets_ = {};
    std::vector<std::size_t> name_starts;
    for (Chunk chunk; source.next(chunk, kChunkBytes, *this);) {
      const bool goes_on = list_.format_ != InputFormat::jsonl;
      for (std::size_t at = goes_on ? 1 : 0; at < chunk.starts.size(); ++at) {
        starts.push_back(std::ssize(list_.bytes_) + chunk.starts[at] - chunk.origin);
        if (chunk.layout == Layout::named) name_starts.push_back(list_.names_.size() + chunk.name_starts[at]);
      }
      list_.bytes_ += chunk.text;
      if (chunk.layout == Layout::named) list_.names_ += chunk.names;
      require(list_.bytes_.size() + list_.names_.size(), starts.size());
      if (chunk.damage) std::rethrow_exception(chunk.damage);
    }
    starts.push_back(std::ssize(list_.bytes_));
    if (name_starts.empty()) return;
    list_.name_ends_.assign(name_starts.begin() + 1, name_starts.end());
    list_.name_ends_.push_back(list_.names_.size());
  }

  RecordList& list_;
  const RecordFileOptions& options_;
  const MemoryBudget budget_;
  std::string name_;
  Buffer staging_;
};

RecordList::RecordList(const std::string& path, const RecordFileOptions& options) { Reader(*this, options).read(path); }

std::string_view RecordList::text(std::size_t index) const {
  const auto end = static_cast<std::size_t>(offsets_.at(index + 1));
  return std::string_view(bytes_).substr(0, end).substr(static_cast<std::size_t>(offsets_.at(index)));
}

std::optional<std::size_t> RecordList::first_not_utf8() const {
  if (find_non_ascii(bytes_) == bytes_.size()) return std::nullopt;
  for (std::size_t index = 0; index < size(); ++index) {
    if (!is_valid_utf8(text(index))) return index;
  }
  return std::nullopt;
}

std::string RecordList::name(std::size_t index) const {
  if (format_ == InputFormat::raw) return ".";
  if (name_ends_.empty()) return std::to_string(index + 1);
  return std::string(
      std::string_view(names_).substr(0, name_ends_.at(index)).substr(index == 0 ? 0 : name_ends_[index - 1]));
}

}  // namespace warpmatch
