// FASTA. Where a piece ends depends only on its last line, so the serial step reads a few bytes and the rest is
// parallel.
#include <algorithm>

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "io/parser.hpp"

namespace warpmatch::io {
namespace {

constexpr std::string_view kCommentAdvice = "FASTA comments are not supported; remove them with `grep -v '^;'`";

enum class Place : std::uint8_t { line_start, sequence, before_name, name, description };

bool is_in_header(Place place) { return place != Place::line_start && place != Place::sequence; }

// Moves through part of a header line, and returns the part of the name that it holds.
std::string_view read_header(Place& place, std::string_view text) {
  if (place == Place::before_name) {
    text = skip_space(text);
    if (!text.empty()) place = Place::name;
  }
  if (place != Place::name) return {};
  const std::string_view name(text.begin(), std::ranges::find_if(text, is_space));
  if (name.size() < text.size()) place = Place::description;
  return name;
}

// `text` holds no line end.
Place place_after(Place place, std::string_view text) {
  if (place == Place::line_start) {
    text = skip_space(text);
    if (text.empty()) return place;
    place = text.front() == '>' ? Place::before_name : Place::sequence;
    text.remove_prefix(1);
  }
  read_header(place, text);
  return place;
}

// `text` holds no header.
bool ends_at_line_start(Place place, std::string_view text) {
  for (; !text.empty() && is_space(text.back()); text.remove_suffix(1)) {
    if (text.back() == '\n') return true;
  }
  return text.empty() && place == Place::line_start;
}

// The first `;` that begins a line, or npos. `text` holds no header.
std::size_t find_comment(Place place, std::string_view text) {
  std::size_t at = text.find(';');
  while (at != std::string_view::npos && !ends_at_line_start(place, text.substr(0, at))) at = text.find(';', at + 1);
  return at;
}

class FastaParser final : public Parser {
 public:
  [[nodiscard]] Layout layout() const override { return Layout::named; }

  Parsed parse(const Piece& piece, Chunk& chunk) override {
    std::string_view rest = piece.view();
    const std::size_t newlines = count_newlines(rest);
    const std::size_t last_line = last_line_start(rest);
    Place place{};
    std::uint64_t last_line_number = 0;
    piece.in_order([&] {
      place = place_;
      place_ = place_after(newlines > 0 ? Place::line_start : place, rest.substr(last_line));
      last_line_number = line_number_ += newlines;
      if (!has_begun_) expect_first_header(piece);
    });

    char* const text = piece.bytes.data() - kStripGap;
    char* out = text;
    while (!rest.empty()) {
      if (is_in_header(place)) {
        extend_name(piece, chunk, read_header(place, take_line(rest)));
        place = Place::line_start;
        continue;
      }
      const std::string_view sequence = rest.substr(0, rest.find('>'));
      if (const std::size_t comment = find_comment(place, sequence); comment < sequence.size()) {
        piece.fail_at(last_line_number - count_newlines(rest.substr(comment)), kCommentAdvice);
      }
      rest.remove_prefix(sequence.size());
      if (!rest.empty() && !ends_at_line_start(place, sequence)) {
        piece.fail_at(
            last_line_number - count_newlines(rest),
            "there is a '>' inside a sequence; were files joined that lack a last line end, or have byte-order marks?");
      }
      out = strip_white_space(sequence, out);
      if (rest.empty()) break;
      begin_record(chunk, static_cast<std::size_t>(out - text), piece, rest.data());
      rest.remove_prefix(1);
      place = Place::before_name;
    }
    return parted_records({text, out}, chunk);
  }

 private:
  void expect_first_header(const Piece& piece) {
    const std::string_view rest = skip_space(piece.view());
    has_begun_ = !rest.empty();
    if (has_begun_ && rest.front() != '>') {
      piece.fail_at(line_number_ - count_newlines(rest),
                    rest.front() == ';' ? kCommentAdvice : "FASTA must begin with a '>' header");
    }
  }

  Place place_ = Place::line_start;
  std::uint64_t line_number_ = 1;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<Parser> make_fasta_parser() { return std::make_unique<FastaParser>(); }

}  // namespace warpmatch::io
