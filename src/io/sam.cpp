#include "io/sam.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "io/fields.hpp"

namespace warpmatch {
namespace {

constexpr std::size_t kEncodedLength = 3;
constexpr std::size_t kMaxReadName = 254;

// A byte that SAM does not allow, or would misread at that place, is written as in a URL.
char* write_name(char* out, std::string_view name, std::string_view not_first, std::string_view never) {
  for (const char& byte : name) {
    const bool is_misread =
        never.find(byte) != never.npos || (&byte == name.data() && not_first.find(byte) != never.npos);
    if (byte > ' ' && byte <= '~' && !is_misread) {
      *out++ = byte;
    } else {
      *out++ = '%';
      *out++ = "0123456789ABCDEF"[static_cast<unsigned char>(byte) >> 4];
      *out++ = "0123456789ABCDEF"[byte & 15];
    }
  }
  return out;
}

char* write_record_name(char* out, std::string_view name) {
  if (name.empty()) fail(ErrorKind::request, "a record has no name, which SAM needs; name it, or give --format tsv");
  return write_name(out, name, "*=", R"(\,"`'()[]{}<>)");
}

char* write_read(char* out, std::string_view pattern, std::string_view pam, Strand strand) {
  const std::string_view letters = strand == Strand::reverse ? "TGKCYSBAWRDMHVN" : "ACMGRSVTWYHKDBN";
  const auto spell = [&](char letter) { return letters[bases_of(letter) - 1]; };
  char* end = std::ranges::transform(pam, std::ranges::transform(pattern, out, spell).out, spell).out;
  if (strand == Strand::reverse) std::reverse(out, end);
  return end;
}

}  // namespace

void io::write_sam_row(const Match& match, const PatternList& patterns, std::string_view pam, Buffer& rows) {
  constexpr unsigned kReverseFlag = 16;
  const Hit& hit = match.hit;
  const std::string_view name = patterns.name(hit.pattern).substr(0, kMaxReadName);
  const std::string_view pattern = patterns.text(hit.pattern);
  Fields row(rows.prepare(Fields::kFixedBytes + ((name.size() + match.record_name.size()) * kEncodedLength) +
                          match.cigar.size() + pattern.size() + pam.size()));
  row.with([&](char* out) { return std::min(write_name(out, name, "*", "@"), out + kMaxReadName); });
  row.number(hit.strand == Strand::reverse ? kReverseFlag : 0);
  row.with([&](char* out) { return write_record_name(out, match.record_name); });
  row.number(hit.start + 1).plain("255").plain(match.cigar).plain("*\t0\t0");
  row.with([&](char* out) { return write_read(out, pattern, pam, hit.strand); });
  rows.commit(row.plain("*").then("\tNM:i:").number(hit.cost).end_row());
}

std::string sam_reference_line(std::string_view name, std::uint64_t length) {
  std::string written(name.size() * kEncodedLength, '\0');
  written.resize(static_cast<std::size_t>(write_record_name(written.data(), name) - written.data()));
  return formatted("@SQ\tSN:{}\tLN:{}\n", written, length);
}

}  // namespace warpmatch
