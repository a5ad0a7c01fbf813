#include "host/model.hpp"

#include <algorithm>

namespace warpmatch::array {

std::uint64_t modelled_cycles(const Shape& shape, std::span<const Lengths> pairs) {
  constexpr std::uint64_t kCyclesAroundUnits = 4;  // Into the chip, the edge's lag, and into and out of the queue.
  const std::uint64_t latency = shape.chips * ((shape.units * shape.stages) + kCyclesAroundUnits);
  std::uint64_t cycles = 0;
  std::uint64_t last_pass = 0;  // The words of the pair before, which hide the first loading of this one.
  for (const auto& [left, right] : pairs) {
    const auto [held, streamed] = std::minmax(left, right);
    if (held == 0) continue;
    cycles += std::max(last_pass, shape.first_rows(held) + 1);
    last_pass = shape.words_for(streamed);
    // An earlier pass lasts until it has streamed, has loaded the next, and has its first edge back.
    cycles += (held - 1) / shape.all_rows() * std::max({last_pass, shape.all_rows() + 1, latency + 1});
  }
  constexpr std::uint64_t kGreeting = 1;
  return last_pass == 0 ? 0 : kGreeting + cycles + last_pass + latency;
}

double busy_share(const Shape& shape, std::span<const Lengths> pairs, std::uint64_t cycles) {
  double cells = 0;
  for (const auto& [left, right] : pairs) cells += static_cast<double>(left) * static_cast<double>(right);
  return cycles == 0 ? 0 : cells / (static_cast<double>(cycles) * static_cast<double>(shape.cells_per_cycle()));
}

}  // namespace warpmatch::array
