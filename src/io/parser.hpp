// What a format's reader does: turn a piece of the file into text, in place, in parallel with other pieces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/chunk.hpp"
#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/turnstile.hpp"

namespace warpmatch::io {

// Thrown out of a piece that follows an error, or whose search has stopped.
struct Abandoned {};

// Bytes as they were read, cut anywhere. There are kStripGap bytes to spare on each side.
struct Piece {
  std::span<char> bytes;
  bool last;
  std::string_view file_name;
  Turnstile& turnstile;
  std::uint64_t ticket;

  [[nodiscard]] std::string_view view() const { return {bytes.data(), bytes.size()}; }

  // Only here may a parser touch its own state. It must call this once for each piece, or never.
  template <class Step>
  void in_order(Step step) const {
    if (!turnstile.pass(ticket, step)) throw Abandoned{};
  }

  [[noreturn]] void fail_at(std::uint64_t line, std::string_view what) const {
    fail(ErrorKind::input, "{}: line {}: {}", file_name, line, what);
  }

  void check_name(std::size_t length) const {
    if (length > kMaxNameLength) {
      fail(ErrorKind::input, "{}: a record's name is longer than the limit of {} bytes", file_name, kMaxNameLength);
    }
  }
};

struct Parsed {
  std::span<char> text;
  std::uint64_t records_begun = 0;
  std::size_t last_begin = 0;  // Where in the text the last of them begins.
};

class Parser {
 public:
  virtual ~Parser() = default;
  [[nodiscard]] virtual Layout layout() const = 0;
  // `chunk` comes with one record, which stands for the one left open by earlier pieces. A parser of named or
  // numbered records adds the others, with begin_record and extend_name.
  virtual Parsed parse(const Piece& piece, Chunk& chunk) = 0;
};

inline void begin_record(Chunk& chunk, std::size_t position) {
  chunk.own_starts.push_back(static_cast<std::int64_t>(position));
  chunk.name_starts.push_back(chunk.names.size());
}

// For a record whose header is at `header`, in the piece.
inline void begin_record(Chunk& chunk, std::size_t position, const Piece& piece, const char* header) {
  begin_record(chunk, position);
  chunk.stored.starts.push_back(static_cast<std::size_t>(header - piece.bytes.data()));
}

inline void extend_name(const Piece& piece, Chunk& chunk, std::string_view part) {
  piece.check_name(chunk.names.size() - chunk.name_starts.back() + part.size());
  chunk.names += part;
}

// Moves parts of the piece, which are in order, together at its start.
inline std::span<char> close_up(const Piece& piece, std::span<const std::string_view> parts) {
  char* out = piece.bytes.data();
  for (const std::string_view part : parts) {
    std::memmove(out, part.data(), part.size());
    out += part.size();
  }
  return {piece.bytes.data(), out};
}

inline Parsed parted_records(std::span<char> text, const Chunk& chunk) {
  return {text, chunk.own_starts.size() - 1, static_cast<std::size_t>(chunk.own_starts.back())};
}

std::unique_ptr<Parser> make_raw_parser();
std::unique_ptr<Parser> make_lines_parser();
std::unique_ptr<Parser> make_fasta_parser();
std::unique_ptr<Parser> make_fastq_parser();
std::unique_ptr<Parser> make_capture_parser(const std::string& file_name);

}  // namespace warpmatch::io
