#include "io/file_source.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace warpmatch::io {
namespace {

std::unique_ptr<Parser> make_parser(const Input& input) {
  switch (input.format) {
    case InputFormat::raw: return make_raw_parser();
    case InputFormat::fasta: return make_fasta_parser();
    case InputFormat::fastq: return make_fastq_parser();
    case InputFormat::pcap: return make_capture_parser(input.file->name());
    default: return make_lines_parser();
  }
}

bool has_starts(Layout layout) { return layout == Layout::named || layout == Layout::numbered; }

}  // namespace

FileSource::FileSource(Input& input, Margins margins)
    : PieceSource(input, margins.lead + margins.trail),
      parser_(make_parser(input)),
      margins_(margins),
      unowned_(input.cut.trail),
      tail_{input.cut.lead, input.cut.lead.size(), input.cut.lead_offset, input.cut.earlier_lines, {}} {
  // These records begin at a header, so what comes before the first is an empty record -1.
  if (has_starts(parser_->layout())) --tail_.record;
}

void FileSource::make_chunk(const Piece& piece, Chunk& chunk) {
  const Parsed parsed = parse(*parser_, piece, chunk);
  stitch_in_order(chunk, [&] { stitch(piece, parsed, chunk); });
}

void FileSource::stitch(const Piece& piece, const Parsed& parsed, Chunk& chunk) {
  const std::size_t carried = tail_.text.size();
  char* const begin = parsed.text.data() - carried;
  tail_.text.copy(begin, carried);
  const std::string_view text(begin, carried + parsed.text.size());
  const bool begins_records = parsed.records_begun > 0;
  const std::size_t open_begin = begins_records ? carried + parsed.last_begin : 0;
  const std::size_t to =
      std::max({open_begin, subtract_to_zero(text.size(), chunk.last ? unowned_ : margins_.trail), tail_.owned});

  chunk.text = text;
  chunk.from = static_cast<std::uint32_t>(tail_.owned);
  chunk.to = static_cast<std::uint32_t>(to);
  chunk.first_record = tail_.record;
  chunk.origin = static_cast<std::int64_t>(tail_.offset);
  if (has_starts(chunk.layout)) {
    // The parser's starts count from its own text, and stay as they are.
    chunk.origin = -static_cast<std::int64_t>(carried);
    chunk.own_starts.front() = chunk.origin - static_cast<std::int64_t>(tail_.offset);
    chunk.starts = chunk.own_starts;
  }
  if (chunk.layout == Layout::named) {
    tail_.name.append(chunk.names, 0, begins_records ? chunk.name_starts[1] : chunk.names.size());
    piece.check_name(tail_.name.size());
    chunk.first_name = tail_.name;
    if (begins_records) tail_.name.assign(chunk.names, chunk.name_starts.back());
  }

  const std::size_t kept_from = std::max(open_begin, subtract_to_zero(to, margins_.lead));
  tail_.text = text.substr(kept_from);
  tail_.owned = to - kept_from;
  tail_.offset = (begins_records ? 0 : tail_.offset) + (kept_from - open_begin);
  tail_.record += parsed.records_begun;
  const bool is_after_line_end = chunk.layout == Layout::lines && tail_.offset + tail_.text.size() == 0;
  chunk.records = tail_.record + (is_after_line_end ? 0 : 1);
}

}  // namespace warpmatch::io
