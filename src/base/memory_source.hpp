// Chunks of text that is already in memory, on the host or a GPU. They are views: the bytes are never touched here.
#pragma once

#include <mutex>

#include "base/chunk.hpp"

namespace warpmatch {

// Refuses those that do not fit a text of so many bytes.
void check_offsets(std::span<const std::int64_t> offsets, std::size_t bytes);

class MemorySource final : public ChunkSource {
 public:
  // One record.
  MemorySource(std::string_view bytes, Margins margins);
  // Record i is bytes[offsets[i] .. offsets[i + 1]).
  MemorySource(std::string_view bytes, std::span<const std::int64_t> offsets, Margins margins);

  bool next(Chunk& chunk, std::size_t bytes, Staging& staging) override;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return end_ - begin_; }
  void cancel() override;

 private:
  std::string_view bytes_;
  std::span<const std::int64_t> offsets_;
  Margins margins_;
  Layout layout_ = Layout::single;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;

  mutable std::mutex mutex_;
  std::size_t taken_ = 0;
  std::uint64_t sequence_ = 0;
  bool is_over_ = false;
};

}  // namespace warpmatch
