// All that the driver asks of a board.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace warpmatch::array {

using Word = std::uint64_t;

// The link into the first chip, and the link out of the last.
class Link {
 public:
  struct Moved {
    std::size_t sent = 0;
    std::size_t received = 0;
  };

  virtual ~Link() = default;

  // Resets all the chips at once, and drops the words that are on their way.
  virtual void reset() = 0;
  // Sends the first few of `outgoing`, which may be empty, and receives into the first few of `incoming`. It waits
  // until at least one word has moved either way, and throws if none will.
  virtual Moved exchange(std::span<const Word> outgoing, std::span<Word> incoming) = 0;
};

}  // namespace warpmatch::array
