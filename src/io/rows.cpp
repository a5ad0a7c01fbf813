#include "io/rows.hpp"

#include <algorithm>
#include <charconv>

#include "base/characters.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch {
namespace io {
namespace {

constexpr std::size_t kMaxDigits = 20;
constexpr std::size_t kFixedBytes = (3 * kMaxDigits) + 16;  // Numbers, the strand and separators.

// Each field is followed by a tab.
class Fields {
 public:
  explicit Fields(char* out) : out_(out) {}
  Fields& plain(std::string_view text) { return close(std::ranges::copy(text, out_).out); }
  Fields& escaped(std::string_view text) { return close(write_escaped(out_, text)); }
  Fields& number(std::uint64_t value) { return close(std::to_chars(out_, out_ + kMaxDigits, value).ptr); }
  Fields& strand(Strand value) {
    *out_ = static_cast<char>(value);
    return close(out_ + 1);
  }
  char* end_row() {
    out_[-1] = '\n';
    return out_;
  }

 private:
  Fields& close(char* end) {
    *end = '\t';
    out_ = end + 1;
    return *this;
  }
  char* out_;
};

}  // namespace

RowWriter::RowWriter(RowFormat format, std::string_view path, const PatternList& patterns)
    : format_(format), file_field_(escape(path)), patterns_(patterns) {}

void RowWriter::write(const Match& match, Buffer& rows) const {
  const Hit& hit = match.hit;
  const std::string_view pattern = patterns_.name(hit.pattern);
  const std::size_t escapable = match.record_name.size() + pattern.size() + match.text.size();
  Fields row(rows.prepare(kFixedBytes + file_field_.size() + match.cigar.size() + (escapable * kMaxEscapeLength)));
  if (format_ == RowFormat::bed) {
    row.escaped(match.record_name)
        .number(hit.start)
        .number(hit.end)
        .escaped(pattern)
        .number(hit.cost)
        .strand(hit.strand);
  } else {
    row.plain(file_field_).escaped(match.record_name).escaped(pattern).strand(hit.strand);
    row.number(hit.start).number(hit.end).number(hit.cost).escaped(match.text).plain(match.cigar);
  }
  rows.commit(row.end_row());
}

}  // namespace io

std::string_view row_header(RowFormat format) {
  return format == RowFormat::tsv ? "file\trecord\tpattern\tstrand\tstart\tend\tcost\tmatch\tcigar\n" : "";
}

}  // namespace warpmatch
