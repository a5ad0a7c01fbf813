#include "io/rows.hpp"

#include "base/fail.hpp"
#include "io/fields.hpp"
#include "io/sam.hpp"

namespace warpmatch {
namespace io {

RowWriter::RowWriter(RowFormat format, const PatternList& patterns, const SearchOptions& options)
    : format_(format), patterns_(patterns), pam_(options.pam) {
  if (format == RowFormat::sam && options.alphabet != Alphabet::dna)
    fail(ErrorKind::request, "SAM holds only DNA; give --alphabet dna, or another --format");
}

void RowWriter::write(const Match& match, std::string_view path, std::string_view escaped_path, Buffer& rows) const {
  if (format_ == RowFormat::sam) return write_sam_row(match, patterns_, pam_, rows);
  const Hit& hit = match.hit;
  const std::string_view pattern = patterns_.name(hit.pattern);
  const std::size_t escapable = path.size() + match.record_name.size() + pattern.size() + match.text.size();
  Fields row(rows.prepare(Fields::kFixedBytes + match.cigar.size() + (escapable * kMaxEscapeLength)));
  if (format_ == RowFormat::bed) {
    row.escaped(match.record_name).number(hit.start).number(hit.end);
    row.escaped(pattern).number(hit.cost).strand(hit.strand);
  } else if (format_ == RowFormat::tsv) {
    row.plain(escaped_path).escaped(match.record_name).escaped(pattern).strand(hit.strand);
    row.number(hit.start).number(hit.end).number(hit.cost).escaped(match.text).plain(match.cigar);
  } else {
    const auto json = [](std::string_view text) { return [text](char* out) { return write_json_escaped(out, text); }; };
    row.plain("{").then(R"("file":")").with(json(path)).then(R"(","record":")").with(json(match.record_name));
    row.then(R"(","pattern":")").with(json(pattern)).then(R"(","strand":")").strand(hit.strand);
    row.then(R"(","start":)").number(hit.start).then(R"(,"end":)").number(hit.end).then(R"(,"cost":)").number(hit.cost);
    row.then(R"(,"match":")").with(json(match.text)).then(R"(","cigar":")").plain(match.cigar).then("\"").plain("}");
  }
  rows.commit(row.end_row());
}

}  // namespace io

std::string_view row_header(RowFormat format) {
  if (format == RowFormat::sam) return "@HD\tVN:1.6\tSO:unsorted\n@PG\tID:warpmatch\tPN:warpmatch\n";
  return format == RowFormat::tsv ? "file\trecord\tpattern\tstrand\tstart\tend\tcost\tmatch\tcigar\n" : "";
}

}  // namespace warpmatch
