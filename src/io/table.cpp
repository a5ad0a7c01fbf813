// The separator is the one under which a header is found and the rows below it are as wide.
#include "io/table.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "base/characters.hpp"
#include "base/fail.hpp"
#include "io/sniff.hpp"

namespace warpmatch::io {
namespace {

constexpr std::size_t kSampledRows = 100;
constexpr std::size_t kRowsUnderTitle = 3;
constexpr std::array<std::string_view, 3> kPatternHeadings{"pattern", "sequence", "seq"};
constexpr std::array<std::string_view, 2> kNameHeadings{"name", "id"};

using Cells = std::vector<std::string>;

std::string from_windows_1252(std::string_view text) {
  constexpr std::u16string_view kFrom128 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  std::string converted;
  for (const char byte : text) {
    const auto code = static_cast<std::uint8_t>(byte);
    std::array<char, kLongestCodePoint> bytes{};
    converted.append(bytes.data(),
                     write_utf8(bytes.data(), code - 0x80U < kFrom128.size() ? kFrom128[code - 0x80U] : code));
  }
  return converted;
}

// A line at a time, since rows may have been added by another program.
std::string as_utf8(std::string_view text) {
  std::string converted;
  while (!text.empty()) {
    const std::string_view line = take_stored_line(text);
    converted.append(is_valid_utf8(line) ? std::string(line) : from_windows_1252(line)) += '\n';
  }
  return converted;
}

// Pasted cells also come with no-break spaces, and joined files with byte-order marks.
std::string_view trim_cell(std::string_view cell) {
  for (std::size_t size = 0; size != cell.size();) {
    size = cell.size();
    cell = trim(cell);
    for (const std::string_view space : {std::string_view("\xC2\xA0"), kByteOrderMark}) {
      if (cell.starts_with(space)) cell.remove_prefix(space.size());
      if (cell.ends_with(space)) cell.remove_suffix(space.size());
    }
  }
  return cell;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("\r\n")) != std::string_view::npos; text.remove_prefix(at + 1))
    plain += text.substr(0, at);
  return plain += text;
}

std::size_t count_filled(const Cells& cells) {
  return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

class RowReader {
 public:
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  // The next row that is not empty. False at the end, or at a quote that is never closed.
  bool next(Cells& cells, bool keeps_empty = false) {
    for (cells.clear(); keeps_empty ? cells.empty() : count_filled(cells) == 0;) {
      if (rest_.empty()) return false;
      cells.clear();
      line_ = next_line_;
      for (bool goes_on = true; goes_on; rest_.remove_prefix(rest_.empty() ? 0 : 1)) {
        if (!read_cell(cells.emplace_back())) return false;
        goes_on = rest_.starts_with(separator_);
      }
      ++next_line_;
    }
    return true;
  }

  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

 private:
  [[nodiscard]] std::size_t cell_end(std::size_t from) const {
    while (from < rest_.size() && rest_[from] != separator_ && rest_[from] != '\n') ++from;
    return from;
  }

  bool read_cell(std::string& cell) {
    std::size_t end = cell_end(0);
    const std::string_view plain = trim_cell(rest_.substr(0, end));
    cell = plain;
    if (plain.starts_with('"')) {
      std::string quoted;
      auto at = static_cast<std::size_t>(plain.data() - rest_.data());
      do {
        const std::size_t close = rest_.find('"', at + 1);
        if (close == std::string_view::npos) return false;
        quoted += rest_.substr(at, close - at);
        at = close + 1;
      } while (rest_.substr(at).starts_with('"'));
      const bool is_closed = trim_cell(rest_.substr(at, cell_end(at) - at)).empty();
      const auto lines = static_cast<std::size_t>(std::ranges::count(quoted, '\n'));
      if (!is_closed && lines > 0) return false;
      // Else the quotes are part of the text, as in `"big" fox`.
      if (is_closed) {
        cell = with_plain_line_ends(trim_cell(std::string_view(quoted).substr(1)));
        end = cell_end(at);
        next_line_ += lines;
      }
    }
    rest_.remove_prefix(end);
    return true;
  }

  std::string_view rest_;
  char separator_;
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
};

std::u32string folded_heading(std::string_view text) {
  std::u32string folded;
  for (text = trim_cell(text.substr(text.starts_with('#') ? 1 : 0)); !text.empty();) {
    const Decoded decoded = decode_utf8(text);
    folded += static_cast<char32_t>(fold_case(decoded.code_point));
    text.remove_prefix(std::max<std::size_t>(decoded.length, 1));
  }
  return folded;
}

std::vector<std::size_t> columns_headed(const Cells& header, std::span<const std::string_view> headings) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const auto is_same = [folded = folded_heading(header[column])](std::string_view heading) {
      return folded_heading(heading) == folded;
    };
    if (std::ranges::any_of(headings, is_same)) columns.push_back(column);
  }
  return columns;
}

// What the first rows look like under one separator.
struct Shape {
  RowReader body;
  Cells header{};  // Else the row that is most like one.
  bool has_header = false;
  std::size_t fullest_above = 0;  // The most cells that a row above the header fills.
  std::size_t rows_as_wide = 0;   // Of a header with several columns.

  [[nodiscard]] auto merit() const { return std::tuple(has_header, rows_as_wide, count_filled(header)); }
};

Shape shape_of(std::string_view text, char separator, std::span<const std::string_view> headings) {
  RowReader reader(text, separator);
  Shape shape{reader};
  bool may_be_title = true;  // A heading that begins its row and is alone in it, above all rows of several cells.
  std::size_t fullest = 0;
  Cells cells;
  for (std::size_t row = 0; row < kSampledRows && reader.next(cells); ++row) {
    const std::size_t filled = count_filled(cells);
    const std::size_t fullest_above = std::exchange(fullest, std::max(fullest, filled));
    const bool may_be_header = !shape.has_header || (may_be_title && filled > 1);
    if (may_be_header && !columns_headed(cells, headings).empty()) {
      shape = {reader, cells, true, fullest_above};
      may_be_title = filled == 1 && !cells.front().empty();
    } else if (shape.has_header) {
      may_be_title = may_be_title && filled == 1;
      shape.rows_as_wide += cells.size() > 1 && cells.size() == shape.header.size() ? 1 : 0;
    } else if (filled > count_filled(shape.header)) {
      shape.header = cells;
    }
  }
  return shape;
}

[[noreturn]] void refuse_columns(const Input& input, const Cells& header, std::string_view why,
                                 std::string_view advice) {
  constexpr std::size_t kMostListed = 30;
  std::string list;
  for (const std::string& cell : std::span(header).first(std::min(header.size(), kMostListed))) {
    if (!cell.empty()) list.append(list.empty() ? "" : ", ").append(quote(cell));
  }
  input.refuse(
      formatted("{}; its columns are {}{}. {}", why, list, header.size() > kMostListed ? ", ..." : "", advice));
}

}  // namespace

void read_table(std::string text, const Input& input, std::string_view column, std::string_view for_no_table,
                const std::function<void(const TableRow&)>& visit,
                const std::function<void(std::size_t, std::string_view)>& warn) {
  if (!is_valid_utf8(text)) text = as_utf8(text);
  const std::span<const std::string_view> headings =
      column.empty() ? kPatternHeadings : std::span<const std::string_view>(&column, 1);
  const std::string_view separators = extension_of(input.path) == ".tsv" ? "\t;," : ",;\t";
  Shape shape = shape_of(text, separators.front(), headings);
  for (const char separator : separators.substr(1)) {
    if (Shape other = shape_of(text, separator, headings); other.merit() > shape.merit()) shape = std::move(other);
  }

  const Cells& header = shape.header;
  const std::vector<std::size_t> columns = columns_headed(header, headings);
  const std::string wanted = column.empty() ? "'pattern', 'sequence' or 'seq'" : quote(column);
  if (!header.empty() && columns.empty())
    refuse_columns(input, header, "no column is headed " + wanted,
                   formatted("Choose one with --column, add a header row, or {}", for_no_table));
  if (columns.size() > 1)
    refuse_columns(input, header, "more than one column is headed " + wanted,
                   "Choose one with --column, which needs a heading of its own");
  if (shape.has_header && shape.fullest_above >= count_filled(header))
    warn(shape.body.line(), "this row is taken for the header, so the rows above it are skipped");
  std::vector<std::size_t> names = columns_headed(header, std::span(kNameHeadings).first(1));
  if (names.empty()) names = columns_headed(header, kNameHeadings);

  std::size_t rows = 0;
  for (Cells cells; shape.body.next(cells, header.size() == 1);) {
    if (header.size() > 1 && cells == header) continue;  // Of a second sheet.
    if (++rows <= kRowsUnderTitle && cells != header && columns_headed(cells, headings).size() == 1 &&
        columns_headed(cells, headings) != columns)
      warn(shape.body.line(), "this row looks like the header, but one above it is taken; remove the title");
    while (cells.size() > header.size() && cells.back().empty()) cells.pop_back();
    if (cells.size() > header.size())
      input.refuse_at(shape.body.line(),
                      "this row has more cells than the header; put quotes around a cell that holds the separator");
    cells.resize(header.size());
    visit({shape.body.line(), cells[columns.front()], names.empty() ? "" : std::string_view(cells[names.front()]),
           count_filled(cells) == 0});
  }
  if (!shape.body.is_at_end()) input.refuse_at(shape.body.line(), "a quote in this row is not closed");
}

}  // namespace warpmatch::io
