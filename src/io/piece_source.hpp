// What the sources of files and pipes share. Each worker reads a piece into its own buffer and makes a chunk of it
// there.
//
// Workers take turns to claim their pieces. Reading a plain file and inflating bgzip then go on in parallel. Other
// streams are decoded during the turn, while the other workers search.
#pragma once

#include <atomic>
#include <mutex>

#include "base/chunk.hpp"
#include "base/turnstile.hpp"
#include "io/input.hpp"
#include "io/parser.hpp"

namespace warpmatch::io {

class PieceSource : public ChunkSource {
 public:
  bool next(Chunk& chunk, std::size_t bytes, Staging& staging) final;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const final { return if_known(remaining_); }
  [[nodiscard]] std::optional<std::uint64_t> size() const final { return if_known(size_); }
  [[nodiscard]] bool may_block() const final { return !file_->size(); }
  [[nodiscard]] unsigned readers() const final { return readers_; }
  void cancel() final;

 protected:
  // Takes over the input's stream. `carried` bytes may be put before each piece.
  PieceSource(Input& input, std::size_t carried);

  virtual char* room_for(Chunk& chunk, std::size_t bytes, Staging& staging) = 0;
  // Must call `stitch_in_order` once.
  virtual void make_chunk(const Piece& piece, Chunk& chunk) = 0;

  // A parser's damage makes the chunk the last.
  Parsed parse(Parser& parser, const Piece& piece, Chunk& chunk);
  template <class Step>
  void stitch_in_order(const Chunk& chunk, Step step) {
    if (!stitch_turnstile_.pass(chunk.sequence, step)) throw Abandoned{};
  }
  void end_with(Chunk& chunk, std::exception_ptr damage);

 private:
  // The last thread to read frees the decoder and closes the file. Else that would be left to whoever delivers output.
  struct Open {
    Open(FileStream& its_file, std::shared_ptr<PeekStream> its_stream)
        : file(its_file), stream(std::move(its_stream)) {}
    Open(const Open&) = delete;
    Open& operator=(const Open&) = delete;
    ~Open() { file.close(); }

    FileStream& file;
    const std::shared_ptr<PeekStream> stream;
  };

  static constexpr std::uint64_t kUnknown = ~std::uint64_t{0};
  static std::optional<std::uint64_t> if_known(std::uint64_t bytes) {
    return bytes == kUnknown ? std::nullopt : std::optional(bytes);
  }

  // Returns the size of all that it has claimed, and the `fill` of the last part.
  Claim claim_piece(PeekStream& stream, std::span<char> out, Chunk& chunk);
  void fill(Claim& claim, Chunk& chunk);
  void stop_from(std::uint64_t sequence);

  const std::shared_ptr<FileStream> file_;
  const std::size_t carried_;

  std::mutex read_mutex_;
  std::shared_ptr<Open> open_;
  std::atomic<unsigned> readers_ = 0;
  std::uint64_t offset_ = 0;  // Of the next piece.
  std::uint64_t sequence_ = 0;
  std::atomic<bool> ended_ = false;
  std::atomic<std::uint64_t> remaining_;
  std::atomic<std::uint64_t> size_;

  Turnstile parse_turnstile_;
  Turnstile stitch_turnstile_;
};

}  // namespace warpmatch::io
