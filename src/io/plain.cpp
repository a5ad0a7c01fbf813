// Raw bytes and lines, which are searched as they stand. Only the lines that have hits are ever delimited.
#include "base/bytes.hpp"
#include "io/parser.hpp"

namespace warpmatch::io {
namespace {

class RawParser final : public Parser {
 public:
  [[nodiscard]] Layout layout() const override { return Layout::single; }
  Parsed parse(const Piece& piece, Chunk& /*chunk*/) override { return {piece.bytes}; }
};

class LinesParser final : public Parser {
 public:
  [[nodiscard]] Layout layout() const override { return Layout::lines; }
  Parsed parse(const Piece& piece, Chunk& /*chunk*/) override {
    return {piece.bytes, count_newlines(piece.view()), last_line_start(piece.view())};
  }
};

}  // namespace

std::unique_ptr<Parser> make_raw_parser() { return std::make_unique<RawParser>(); }
std::unique_ptr<Parser> make_lines_parser() { return std::make_unique<LinesParser>(); }

}  // namespace warpmatch::io
