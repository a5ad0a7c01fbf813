// Chunks of strings that lie anywhere in memory, cut as if the strings lay end to end.
//
// Only each block's place in that text is kept. A worker copies its strings only if they are not side by side, and
// finds where they begin only in the blocks that have hits.
#pragma once

#include <array>
#include <vector>

#include "base/memory_source.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch {

class ScatteredIndex final : public RecordIndex {
 public:
  // `threads` as in `Resources`.
  ScatteredIndex(const Scattered& strings, unsigned threads);

  [[nodiscard]] std::uint64_t bytes() const { return starts_.back(); }
  std::uint64_t expand(std::int64_t byte, Starts& starts) const override;
  // The bytes [first, last), where they lie or else in the staging.
  std::string_view read(std::uint64_t first, std::uint64_t last, Staging& staging) const;
  // All of them, as a `Column` has them. There must be room.
  void copy_to(char* bytes, std::int64_t* offsets, unsigned threads) const;

 private:
  using Views = std::array<std::string_view, kBlock>;

  [[nodiscard]] std::size_t block_holding(std::uint64_t byte) const;
  [[nodiscard]] std::size_t count_in(std::size_t block) const;
  std::span<const std::string_view> get(std::size_t block, Views& room) const;
  void for_each_block(unsigned threads, auto visit) const;

  const Scattered& strings_;
  std::vector<std::uint64_t> starts_;  // Of each block, and then the end.
  std::vector<const char*> places_;    // Of the blocks whose strings are known to lie side by side.
};

class ScatteredSource final : public CutSource {
 public:
  ScatteredSource(ScatteredIndex index, Margins margins)
      : CutSource(0, index.bytes(), margins), index_(std::move(index)) {}

 private:
  void fill(Chunk& chunk, std::size_t first, std::size_t last, Staging& staging) const override;

  const ScatteredIndex index_;
};

}  // namespace warpmatch
