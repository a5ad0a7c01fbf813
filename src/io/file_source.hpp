// Chunks of a file or pipe.
//
// Each worker reads a piece into its own buffer and parses it there. Then, in order, it puts the tail of the record
// that was left open in front of its text, and leaves its own tail for the next. Memory is one piece for each worker,
// however long a record is.
#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "base/chunk.hpp"
#include "base/turnstile.hpp"
#include "io/input.hpp"
#include "io/parser.hpp"

namespace warpmatch::io {

class FileSource final : public ChunkSource {
 public:
  // Takes over the input's stream.
  FileSource(Input& input, Margins margins);

  bool next(Chunk& chunk, std::size_t bytes, Staging& staging) override;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;
  [[nodiscard]] std::optional<std::uint64_t> size() const override;
  [[nodiscard]] bool may_block() const override { return !file_->size(); }
  void cancel() override;

 private:
  static constexpr std::uint64_t kUnknown = ~std::uint64_t{0};
  static std::optional<std::uint64_t> if_known(std::uint64_t bytes) {
    return bytes == kUnknown ? std::nullopt : std::optional(bytes);
  }

  // The end of the record that the pieces so far have left open.
  struct Tail {
    std::string text;
    std::size_t owned = 0;     // Ends up to here belong to earlier chunks.
    std::uint64_t offset = 0;  // Of the text in its record.
    std::uint64_t record = 0;
    std::string name;
  };

  // Both shorten `out` to what they read, and release the lock as early as they can.
  void read_in_parallel(std::span<char>& out, Chunk& chunk, std::unique_lock<std::mutex>& lock);
  void read_in_turn(std::span<char>& out, Chunk& chunk, std::unique_lock<std::mutex>& lock);
  void parse(std::span<char> bytes, Chunk& chunk);
  void stitch(const Piece& piece, const Parsed& parsed, Chunk& chunk);
  void stop_from(std::uint64_t sequence);

  const std::shared_ptr<FileStream> file_;
  const std::shared_ptr<PeekStream> stream_;
  const std::unique_ptr<Parser> parser_;
  const Margins margins_;

  std::mutex read_mutex_;
  bool is_parallel_ = false;
  std::uint64_t offset_ = 0;  // Of the next piece.
  std::uint64_t sequence_ = 0;
  std::atomic<bool> ended_ = false;
  std::atomic<std::uint64_t> remaining_;
  std::atomic<std::uint64_t> size_;

  Turnstile parse_turnstile_;
  Turnstile stitch_turnstile_;
  Tail tail_;
};

}  // namespace warpmatch::io
