#include "base/chunk.hpp"

#include <algorithm>
#include <charconv>

#include "base/bytes.hpp"

namespace warpmatch {

Record RecordCursor::seek(std::uint32_t position) {
  if (chunk_.layout == Layout::lines) return seek_line(position);
  if (chunk_.layout == Layout::indexed) return seek_indexed(position);
  if (chunk_.layout == Layout::single) return record_between(chunk_.first_record, 0, INT64_MAX);
  const auto ahead = chunk_.starts.subspan(passed_);
  const auto following = std::ranges::upper_bound(ahead, chunk_.origin + position);
  passed_ += static_cast<std::size_t>(following - ahead.begin()) - 1;
  return record_between(chunk_.first_record + passed_, chunk_.starts[passed_],
                        following != ahead.end() ? *following : chunk_.origin + std::ssize(chunk_.text));
}

Record RecordCursor::seek_indexed(std::uint32_t position) {
  const std::int64_t byte = chunk_.origin + position;
  if (byte >= block_.back()) {
    first_of_block_ = chunk_.index->expand(byte, block_);
    passed_ = 0;
  }
  while (block_[passed_ + 1] <= byte) ++passed_;
  return record_between(first_of_block_ + passed_, block_[passed_], block_[passed_ + 1]);
}

// The places count as `starts` do.
Record RecordCursor::record_between(std::uint64_t number, std::int64_t begin, std::int64_t end) const {
  const auto own_end = static_cast<std::uint32_t>(std::min(end - chunk_.origin, std::ssize(chunk_.text)));
  return {.number = number,
          .begin = static_cast<std::uint32_t>(std::max<std::int64_t>(begin - chunk_.origin, 0)),
          .end = own_end,
          .next = own_end,
          .shift = chunk_.origin - begin};
}

Record RecordCursor::seek_line(std::uint32_t position) {
  const std::string_view text = chunk_.text;
  const std::string_view skipped = text.substr(line_begin_, position - line_begin_);
  const std::size_t whole_lines = last_line_start(skipped);
  passed_ += count_newlines(skipped.substr(0, whole_lines));
  line_begin_ += static_cast<std::uint32_t>(whole_lines);

  const std::size_t newline = text.find('\n', position);
  std::size_t end = std::min(newline, text.size());
  const std::size_t next = std::min(end + 1, text.size());
  if (end == newline && end > line_begin_ && text[end - 1] == '\r') --end;
  return {.number = chunk_.first_record + passed_,
          .begin = line_begin_,
          .end = static_cast<std::uint32_t>(end),
          .next = static_cast<std::uint32_t>(next),
          .shift = passed_ == 0 ? chunk_.origin : -std::int64_t{line_begin_}};
}

std::string_view RecordCursor::name(const Record& record) {
  if (chunk_.layout == Layout::single) return ".";
  if (chunk_.layout != Layout::named) {
    return {digits_.data(), std::to_chars(digits_.begin(), digits_.end(), record.number + 1).ptr};
  }
  const std::size_t index = record.number - chunk_.first_record;
  if (index == 0) return chunk_.first_name;
  const std::size_t end = index + 1 < chunk_.name_starts.size() ? chunk_.name_starts[index + 1] : chunk_.names.size();
  return std::string_view(chunk_.names).substr(0, end).substr(chunk_.name_starts[index]);
}

}  // namespace warpmatch
