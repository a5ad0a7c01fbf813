// Copies of a design in a line, as a Link.
#pragma once

#include <random>
#include <vector>

#include "simulator/designs.hpp"

namespace warpmatch::array {

// In each cycle, each link that is free begins to stall with a chance of one in `odds`, for 1 to `longest` cycles.
struct Stalls {
  std::uint64_t odds = 0;  // None.
  std::uint64_t longest = 1;
};

class Simulator final : public Link {
 public:
  Simulator(const Design& design, std::size_t copies, Stalls stalls = {}, std::uint64_t seed = 0);

  void reset() override;
  Moved exchange(std::span<const Word> outgoing, std::span<Word> incoming) override;

  // Resets one copy alone in the next cycle, as a fault would.
  void upset(std::size_t copy) { inputs_.at(copy).reset = true; }

  [[nodiscard]] const Shape& shape() const { return shape_; }
  // Since the end of the last reset.
  [[nodiscard]] std::uint64_t cycles() const { return cycles_; }

 private:
  Moved cycle(std::span<const Word> outgoing, std::span<Word> incoming);
  bool is_free(std::size_t link);

  Shape shape_;
  Stalls stalls_;
  std::mt19937_64 random_;
  std::vector<std::unique_ptr<Circuit>> circuits_;
  std::vector<Circuit::Inputs> inputs_;
  std::vector<Circuit::Outputs> outputs_;
  std::vector<std::uint64_t> stalled_for_;  // Link i leads into copy i, and the last to the host.
  std::uint64_t cycles_ = 0;
  std::uint64_t still_for_ = 0;  // Cycles in which no word was offered to a receiver that was ready.
};

}  // namespace warpmatch::array
