// FASTQ, wrapped or not (Cock and others 2010). A quality line may begin with '@' or '+', so only counting tells where
// a record ends. White space is found in parallel, the serial step takes a word at a time, and letters move in
// parallel.
#include <vector>

#include "base/bytes.hpp"
#include "io/parser.hpp"

namespace warpmatch::io {
namespace {

class FastqParser final : public Parser {
 public:
  [[nodiscard]] Layout layout() const override { return Layout::named; }

  Parsed parse(const Piece& piece, Chunk& chunk) override {
    const std::string_view bytes = piece.view();
    std::vector<std::uint32_t> spaces;
    find_white_space(bytes, spaces);
    Found found{piece, chunk, {}};
    found.sequence.reserve(spaces.size() / 4);
    piece.in_order([&] {
      std::size_t begin = 0;
      for (const std::size_t space : spaces) {
        if (space > begin) read_word(bytes.substr(begin, space - begin), found);
        read_space(bytes[space]);
        begin = space + 1;
      }
      if (begin < bytes.size()) read_word(bytes.substr(begin), found);
      if (piece.last) expect_end(piece);
    });

    return parted_records(close_up(piece, found.sequence), chunk);
  }

 private:
  enum class Place : std::uint8_t { between, before_name, name, description, sequence, plus_line, quality };

  struct Found {
    const Piece& piece;
    Chunk& chunk;
    std::vector<std::string_view> sequence;
    std::size_t letters = 0;
  };

  void read_word(std::string_view word, Found& found) {
    if (place_ == Place::between) {
      if (word.front() != '@') found.piece.fail_at(line_, "a FASTQ record must begin with '@'");
      begin_record(found.chunk, found.letters, found.piece, word.data());
      word.remove_prefix(1);
      place_ = Place::before_name;
      record_line_ = line_;
    }
    if ((place_ == Place::before_name || place_ == Place::name) && !word.empty()) {
      extend_name(found.piece, found.chunk, word);
      place_ = Place::name;
    } else if (place_ == Place::sequence) {
      read_sequence(word, found);
    } else if (place_ == Place::quality) {
      if (word.size() > qualities_due_) {
        found.piece.fail_at(record_line_, "this FASTQ record's quality and sequence differ in length");
      }
      qualities_due_ -= word.size();
    }
    at_line_start_ = false;
  }

  void read_sequence(std::string_view word, Found& found) {
    if (at_line_start_ && word.front() == '@') found.piece.fail_at(record_line_, "this FASTQ record has no '+' line");
    if (at_line_start_ && word.front() == '+') {
      place_ = Place::plus_line;
      return;
    }
    found.sequence.push_back(word);
    found.letters += word.size();
    qualities_due_ += word.size();
  }

  void read_space(char space) {
    if (space != '\n') {
      if (place_ == Place::name) place_ = Place::description;
      return;
    }
    ++line_;
    at_line_start_ = true;
    if (place_ >= Place::plus_line) {
      place_ = qualities_due_ == 0 ? Place::between : Place::quality;
    } else if (place_ != Place::between) {
      place_ = Place::sequence;
    }
  }

  void expect_end(const Piece& piece) {
    read_space('\n');
    if (place_ != Place::between) piece.fail_at(record_line_, "this FASTQ record is cut short");
  }

  Place place_ = Place::between;
  bool at_line_start_ = true;
  std::uint64_t qualities_due_ = 0;
  std::uint64_t line_ = 1;
  std::uint64_t record_line_ = 1;
};

}  // namespace

std::unique_ptr<Parser> make_fastq_parser() { return std::make_unique<FastqParser>(); }

}  // namespace warpmatch::io
