// Chunks of strings that lie anywhere in memory, cut as if the strings lay end to end.
//
// Only each block's place in that text is kept. A worker finds its own strings from there, and copies them only if they
// are not side by side.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/memory_source.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch {

// Where each block of strings begins, and then where the last ends.
class ScatteredIndex {
 public:
  static constexpr std::uint64_t kBlock = 256;

  // `threads` as in `Resources`.
  ScatteredIndex(const Scattered& strings, unsigned threads);

  [[nodiscard]] std::uint64_t bytes() const { return starts_.back(); }

  // Calls visit(number, place, string) from the block that holds this byte on, while it returns true.
  void walk_from(std::uint64_t byte, auto visit) const {
    const auto block = static_cast<std::size_t>(std::ranges::upper_bound(starts_, byte) - starts_.begin()) - 1;
    std::uint64_t place = starts_[block];
    Block room;
    for (std::uint64_t number = block * kBlock; number < strings_.count;) {
      for (const std::string_view string : get(number / kBlock, room)) {
        if (!visit(number++, place, string)) return;
        place += string.size();
      }
    }
  }

 private:
  using Block = std::array<std::string_view, kBlock>;

  std::span<const std::string_view> get(std::uint64_t block, Block& room) const;

  const Scattered& strings_;
  std::vector<std::uint64_t> starts_;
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
