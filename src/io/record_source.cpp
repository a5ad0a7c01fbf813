#include "io/record_source.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "io/json_lines.hpp"
#include "io/mapped_lines.hpp"
#include "io/piece_source.hpp"
#include "io/sniff.hpp"

namespace warpmatch::io {
namespace {

constexpr std::size_t kUsualCarry = 16 * kKiB;

// The bytes of the open record. There are kUsualCarry to spare before each piece.
class Carry {
 public:
  [[nodiscard]] std::size_t size() const { return held_.size(); }
  void hold(std::span<char> piece) { held_.append({piece.data(), piece.size()}); }

  // Returns what is held and the piece up to `cut`. The rest is held.
  std::string_view join(std::span<char> piece, std::size_t cut, Buffer& spill) {
    std::string_view joined;
    if (size() <= kUsualCarry) {
      std::ranges::copy(held_.view(), piece.data() - size());
      joined = {piece.data() - size(), size() + cut};
      held_.clear();
    } else {
      hold(piece.first(cut));
      spill = std::exchange(held_, {});
      joined = spill.view();
    }
    hold(piece.subspan(cut));
    return joined;
  }

 private:
  Buffer held_;
};

class RecordSource : public PieceSource {
 protected:
  RecordSource(Input& input, const RecordRules& rules)
      : PieceSource(input, kUsualCarry), rules_(rules), line_(input.cut.earlier_lines) {}

  char* room_for(Chunk& chunk, std::size_t bytes, Staging& /*staging*/) final {
    chunk.stored.spills = {};
    return chunk.stored.pieces[0].prepare(bytes);
  }

  // In order. Without a cut, the piece ends no record. `lines` end in all that is cut off, and `later_lines` in the
  // rest.
  void cut_stored(const Piece& piece, std::optional<std::size_t> cut, std::size_t lines, std::size_t later_lines,
                  Stored& stored) {
    rules_.check_length(stored_.size(), piece.file_name);
    stored.bytes = {};
    stored.offset = offset_;
    stored.first_line = line_;
    if (cut) {
      stored.bytes = stored_.join(piece.bytes, *cut, stored.spills[0]);
      offset_ += stored.bytes.size();
      line_ += std::exchange(held_lines_, 0) + lines;
    } else {
      stored_.hold(piece.bytes);
    }
    held_lines_ += later_lines;
  }

  const RecordRules rules_;
  Carry stored_;

 private:
  std::uint64_t offset_ = 0;
  std::uint64_t line_;
  std::uint64_t held_lines_ = 0;
};

class LineSource : public RecordSource {
 public:
  // `sampled` bytes have been looked at to tell whether it is binary.
  LineSource(Input& input, const RecordRules& rules, bool is_binary, std::size_t sampled)
      : RecordSource(input, rules), is_binary_(is_binary), is_in_doubt_(!is_binary && sampled < kBinarySample) {}

 protected:
  void make_chunk(const Piece& piece, Chunk& chunk) override {
    Stored& stored = chunk.stored;
    stored.is_binary = is_binary_by(piece);
    if (stored.is_binary) std::ranges::replace(piece.bytes, '\0', rules_.line_end);
    const std::size_t cut = piece.last ? piece.bytes.size() : last_line_start(piece.view(), rules_.line_end);
    const std::size_t lines = rules_.counts_lines ? count_byte(piece.view(), rules_.line_end) : 0;
    stitch_in_order(
        chunk, [&] { cut_stored(piece, cut > 0 || piece.last ? std::optional(cut) : std::nullopt, lines, 0, stored); });
    chunk.layout = Layout::lines;
    chunk.text = stored.bytes;
  }

 private:
  // A slow pipe is answered before all of its sample has come.
  bool is_binary_by(const Piece& piece) {
    if (!is_in_doubt_) return is_binary_;
    bool is_binary = false;
    piece.in_order([&] {
      const std::string_view sample = piece.view().substr(0, unsampled_);
      unsampled_ -= sample.size();
      is_binary = is_binary_ = is_binary_ || sample.find('\0') != std::string_view::npos;
    });
    return is_binary;
  }

  bool is_binary_;
  const bool is_in_doubt_;
  std::size_t unsampled_ = kBinarySample;
};

class JsonSource final : public LineSource {
 public:
  JsonSource(Input& input, const RecordRules& rules)
      : LineSource(input, {rules.budget}, false, kBinarySample),
        decoder_(input.field, input.file->name(), rules.budget) {}

 private:
  void make_chunk(const Piece& piece, Chunk& chunk) override {
    LineSource::make_chunk(piece, chunk);
    if (std::exception_ptr damage = decoder_.decode(chunk)) end_with(chunk, std::move(damage));
  }

  JsonLines decoder_;
};

// The parser works on a copy of each piece.
class SequenceSource final : public RecordSource {
 public:
  SequenceSource(Input& input, const RecordRules& rules)
      : RecordSource(input, {rules.budget}),
        parser_(input.format == InputFormat::fasta ? make_fasta_parser() : make_fastq_parser()) {}

 private:
  void make_chunk(const Piece& piece, Chunk& chunk) override {
    Stored& stored = chunk.stored;
    constexpr std::size_t kRoomBefore = kUsualCarry + kStripGap;
    Piece copy = piece;
    copy.bytes = {stored.pieces[1].prepare(kRoomBefore + piece.bytes.size() + kStripGap) + kRoomBefore,
                  piece.bytes.size()};
    std::ranges::copy(piece.bytes, copy.bytes.begin());
    const Parsed parsed = parse(*parser_, copy, chunk);

    const bool ends_records = piece.last || parsed.records_begun > 0;
    const std::size_t cut = piece.last ? piece.bytes.size() : stored.starts.back();
    const std::size_t lines = count_newlines(piece.view().substr(0, cut));
    const std::size_t later_lines = count_newlines(piece.view().substr(cut));
    std::size_t carried_bytes = 0;
    std::size_t carried_text = 0;
    bool had_begun = false;
    chunk.text = {};
    stitch_in_order(chunk, [&] {
      carried_bytes = stored_.size();
      carried_text = text_.size();
      had_begun = std::exchange(has_begun_, has_begun_ || parsed.records_begun > 0);
      cut_stored(piece, ends_records ? std::optional(cut) : std::nullopt, lines, later_lines, stored);
      if (ends_records) {
        chunk.text = text_.join(parsed.text, piece.last ? parsed.text.size() : parsed.last_begin, stored.spills[1]);
      } else {
        text_.hold(parsed.text);
      }
    });

    // The last record that the parser knows of stays open.
    chunk.own_starts.resize(chunk.own_starts.size() - (piece.last ? 0 : 1));
    stored.starts.resize(chunk.own_starts.size());
    for (std::size_t index = 1; index < stored.starts.size(); ++index) {
      chunk.own_starts[index] += static_cast<std::int64_t>(carried_text);
      stored.starts[index] += carried_bytes;
    }
    if (!had_begun && ends_records) drop_preamble(chunk);
    chunk.starts = chunk.own_starts;
  }

  // The blank lines before the first header are no record.
  static void drop_preamble(Chunk& chunk) {
    Stored& stored = chunk.stored;
    const std::size_t size = stored.starts.size() > 1 ? stored.starts[1] : stored.bytes.size();
    stored.first_line += count_newlines(stored.bytes.substr(0, size));
    stored.offset += size;
    stored.bytes.remove_prefix(size);
    chunk.own_starts.erase(chunk.own_starts.begin());
    stored.starts.erase(stored.starts.begin());
    for (std::size_t& start : stored.starts) start -= size;
  }

  const std::unique_ptr<Parser> parser_;
  Carry text_;
  bool has_begun_ = false;
};

}  // namespace

void RecordRules::check_length(std::size_t length, std::string_view file_name) const {
  constexpr std::size_t kCopies = 4;
  if (!budget.allows(kCopies * length)) {
    fail(ErrorKind::memory,
         "{}: a line or record is longer than {} bytes, a quarter of the memory allowed; raise --max-memory", file_name,
         budget.limit() / kCopies);
  }
}

std::unique_ptr<ChunkSource> read_whole_records(Input& input, const RecordRules& rules) {
  if (input.format == InputFormat::jsonl) return std::make_unique<JsonSource>(input, rules);
  if (input.format != InputFormat::lines) return std::make_unique<SequenceSource>(input, rules);
  const bool is_sampled = rules.detects_binary && input.stream;
  const std::string_view sample = is_sampled ? input.stream->peek_ready(kBinarySample).substr(0, kBinarySample) : "";
  const bool is_binary = sample.find('\0') != std::string_view::npos;
  if (rules.may_map && !is_binary) {
    if (std::unique_ptr<ChunkSource> mapped = map_lines(input, rules)) return mapped;
  }
  return std::make_unique<LineSource>(input, rules, is_binary,
                                      is_sampled && !input.stream->ended() ? sample.size() : kBinarySample);
}

}  // namespace warpmatch::io
