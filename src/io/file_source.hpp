// Chunks of a file or pipe, which cut records anywhere.
//
// A piece is parsed where it lies. Then, in order, its worker puts the tail of the record that was left open in front
// of its text, and leaves its own tail for the next. Memory is one piece for each worker, however long a record is.
#pragma once

#include <string>

#include "io/piece_source.hpp"

namespace warpmatch::io {

class FileSource final : public PieceSource {
 public:
  FileSource(Input& input, Margins margins);

 private:
  // The end of the record that the pieces so far have left open.
  struct Tail {
    std::string text;
    std::size_t owned = 0;     // Ends up to here belong to earlier chunks.
    std::uint64_t offset = 0;  // Of the text in its record.
    std::uint64_t record = 0;
    std::string name;
  };

  char* room_for(Chunk& /*chunk*/, std::size_t bytes, Staging& staging) override { return staging.stage(bytes); }
  void make_chunk(const Piece& piece, Chunk& chunk) override;
  void stitch(const Piece& piece, const Parsed& parsed, Chunk& chunk);

  const std::unique_ptr<Parser> parser_;
  const Margins margins_;
  const std::size_t unowned_;  // At the end of the last chunk.
  Tail tail_;
};

}  // namespace warpmatch::io
