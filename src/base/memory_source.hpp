// Chunks of text that is already in memory, on the host or a GPU. They are views: the bytes are never touched here.
#pragma once

#include <mutex>

#include "base/chunk.hpp"

namespace warpmatch {

// Refuses those that do not fit a text of so many bytes.
void check_offsets(std::span<const std::int64_t> offsets, std::size_t bytes);

// Cuts the bytes [begin, end) of a text whose size is known.
class CutSource : public ChunkSource {
 public:
  bool next(Chunk& chunk, std::size_t bytes, Staging& staging) final;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const final;
  [[nodiscard]] std::optional<std::uint64_t> size() const final { return end_ - begin_; }
  void cancel() final;

 protected:
  CutSource(std::size_t begin, std::size_t end, Margins margins)
      : margins_(margins), begin_(begin), end_(end), taken_(begin) {}

  // Gives the chunk the bytes [first, last), and its records.
  virtual void fill(Chunk& chunk, std::size_t first, std::size_t last, Staging& staging) const = 0;

 private:
  const Margins margins_;
  const std::size_t begin_;
  const std::size_t end_;

  mutable std::mutex mutex_;
  std::size_t taken_;
  std::uint64_t sequence_ = 0;
  bool is_over_ = false;
};

class MemorySource final : public CutSource {
 public:
  // One record.
  MemorySource(std::string_view bytes, Margins margins) : CutSource(0, bytes.size(), margins), bytes_(bytes) {}
  // Record i is bytes[offsets[i] .. offsets[i + 1]).
  MemorySource(std::string_view bytes, std::span<const std::int64_t> offsets, Margins margins);

 private:
  void fill(Chunk& chunk, std::size_t first, std::size_t last, Staging& staging) const override;

  std::string_view bytes_;
  std::span<const std::int64_t> offsets_;
  Layout layout_ = Layout::single;
};

}  // namespace warpmatch
