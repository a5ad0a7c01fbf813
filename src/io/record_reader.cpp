#include "io/record_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "base/parallel.hpp"
#include "io/file_source.hpp"
#include "io/lists.hpp"
#include "io/record_source.hpp"
#include "io/sniff.hpp"
#include "io/table.hpp"

namespace warpmatch::io {

std::string Records::name(std::size_t index) const {
  if (format == InputFormat::raw) return ".";
  if (name_offsets.empty()) return std::to_string(first + index + 1);
  return names.substr(name_offsets.at(index), name_offsets.at(index + 1) - name_offsets.at(index));
}

RecordReader::RecordReader(const std::string& path, const RecordFileOptions& options, unsigned threads)
    : options_(options), budget_(options.max_memory), threads_(threads) {
  if (!options.column.empty()) {
    open_table(path);
    return;
  }
  Input& input = Input::of(file_.emplace(path, options.file));
  name_ = input.file->name();
  open_.format = input.format;
  open_.alphabet = input.alphabet;
  for (const std::string& warning : input.warnings) {
    if (!warning.ends_with(kLinesEndInCr)) warn(warning);  // A file that is read whole may have such lines.
  }
  switch (input.format) {
    case InputFormat::lines: read_lines(input); break;
    case InputFormat::raw: add(read_all(input, false)); break;
    case InputFormat::jsonl: source_ = read_whole_records(input, {budget_}); break;
    default: source_ = std::make_unique<FileSource>(input, Margins{});
  }
}

Records RecordReader::next(BlockSize size) {
  while (!has_ended()) {
    const std::size_t whole = subtract_to_zero(open_.offsets.size(), 1);
    if (whole >= size.records || (whole > 0 && std::cmp_greater_equal(open_.offsets.back(), size.bytes)))
      return cut_at_last_start();
    if (size.bytes != SIZE_MAX) open_.bytes.reserve(std::min(2 * size.bytes, source_->size().value_or(0)));
    read_pieces(size.bytes);
  }
  if (const Input* const input = file_ ? &Input::of(*file_) : nullptr;
      input != nullptr && input->lacks_field && !has_text_)
    input->refuse("no line has text in the field " + quote(input->field));
  open_.offsets.push_back(std::ssize(open_.bytes));
  if (!open_.name_offsets.empty()) open_.name_offsets.push_back(open_.names.size());
  return std::exchange(open_, {});
}

std::optional<double> RecordReader::share_read() const {
  if (has_ended()) return 1;
  const auto size = source_->size();
  const auto left = source_->remaining();
  if (!size || !left || *size == 0) return std::nullopt;
  return 1 - (static_cast<double>(*left) / static_cast<double>(*size));
}

void RecordReader::open_table(const std::string& path) {
  const FileOptions& file = options_.file;
  if (file.field || (file.format != InputFormat::automatic && file.format != InputFormat::lines))
    fail(ErrorKind::request, "only a table has columns; leave out --input and --field");
  Input input(path, file.verbatim);
  if (input.file->identity() == file.output) input.refuse("this file is also the output");
  input.expect_no_container();
  input.expect_text();
  name_ = input.file->name();
  std::string text = read_all(input, true);
  require(2 * text.size(), count_newlines(text));
  Doubts doubt(input, options_.warn);
  const auto add_cell = [&](const TableRow& row) {
    if (row.cell.find('\n') != std::string_view::npos)
      doubt(row.line, "this cell spans lines; is a quote out of place?");
    add(row.cell);
    open_.name_offsets.push_back(open_.names.size());
    open_.names += std::to_string(row.line);
  };
  read_table(std::move(text), input, options_.column, "if it is no table, give --column '' for this file", add_cell,
             std::ref(doubt));
}

void RecordReader::warn(const std::string& message) const {
  if (options_.warn) options_.warn(message);
}

// Arrays may have as much again to spare.
void RecordReader::require(std::size_t bytes, std::size_t records) const {
  if (!budget_.allows(2 * (bytes + (records * 2 * sizeof(std::int64_t)))))
    fail(ErrorKind::memory, "{} does not fit in {} bytes of memory; raise --max-memory", name_, budget_.limit());
}

std::string RecordReader::read_all(Input& input, bool is_text) const {
  return read_whole(input, is_text, [&](std::uint64_t size) { require(size, 0); });
}

void RecordReader::add(std::string_view text) {
  open_.offsets.push_back(std::ssize(open_.bytes));
  open_.bytes.resize(open_.bytes.size() + text.size());
  std::ranges::copy(text, open_.bytes.begin() + open_.offsets.back());
}

void RecordReader::read_lines(Input& input) {
  const std::string text = read_all(input, !options_.file.verbatim);
  require(text.size(), count_newlines(text));
  open_.bytes.reserve(text.size());
  for (std::string_view rest = text; !rest.empty();)
    add(options_.file.verbatim ? take_stored_line(rest) : take_listed_line(rest));
  const std::string extension = extension_of(input.path);
  if (options_.file.format == InputFormat::automatic && (extension == ".csv" || extension == ".tsv"))
    warn(name_ + " is read as whole lines, header and all; give --column, or --input lines");
}

// Threads parse some pieces, and then copy them to their places.
void RecordReader::read_pieces(std::size_t most_bytes) {
  const std::size_t bytes = std::min(most_bytes, kMiB);
  const std::size_t wanted = std::min<std::uint64_t>(most_bytes, source_->remaining().value_or(SIZE_MAX)) / bytes;
  const std::size_t count = std::clamp<std::size_t>(wanted, 1, threads_ > 1 ? 2 * threads_ : 1);
  if (pieces_.size() < count) pieces_.resize(count);
  for_each_part(count, threads_, [&](std::size_t at) {
    Piece& piece = pieces_[at];
    piece.is_read = source_->next(piece.chunk, bytes, piece);
  });
  std::vector<Piece*> read;
  for (Piece& piece : std::span(pieces_).first(count)) {
    if (piece.is_read) read.push_back(&piece);
  }
  std::ranges::sort(read, {}, [](const Piece* piece) { return piece->chunk.sequence; });
  std::size_t size = open_.bytes.size();
  for (Piece* const piece : read) {
    add_starts(piece->chunk, piece->place = size);
    size += piece->chunk.text.size();
    require(size + open_.names.size(), open_.offsets.size());
    if (piece->chunk.damage) std::rethrow_exception(piece->chunk.damage);
  }
  has_text_ = has_text_ || size > 0;
  open_.bytes.resize(size);
  for_each_part(read.size(), threads_,
                [&](std::size_t at) { std::ranges::copy(read[at]->chunk.text, open_.bytes.data() + read[at]->place); });
  if (read.empty() || read.back()->chunk.last) source_.reset();
}

// A chunk's first record goes on from the one before. Records that begin at a header follow one that is no record.
void RecordReader::add_starts(const Chunk& chunk, std::size_t place) {
  for (std::size_t at = open_.format == InputFormat::jsonl ? 0 : 1; at < chunk.starts.size(); ++at) {
    open_.offsets.push_back(static_cast<std::int64_t>(place) + chunk.starts[at] - chunk.origin);
    if (chunk.layout == Layout::named) open_.name_offsets.push_back(open_.names.size() + chunk.name_starts[at]);
  }
  if (chunk.layout == Layout::named) open_.names += chunk.names;
}

Records RecordReader::cut_at_last_start() {
  Records block = std::exchange(open_, {});
  open_.first = block.first + block.size();
  open_.format = block.format;
  open_.alphabet = block.alphabet;
  add(block.column().bytes.substr(static_cast<std::size_t>(block.offsets.back())));
  if (!block.name_offsets.empty()) {
    open_.names = block.names.substr(block.name_offsets.back());
    open_.name_offsets = {0};
  }
  return block;
}

}  // namespace warpmatch::io
