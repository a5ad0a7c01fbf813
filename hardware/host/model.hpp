// How long a chain takes, from the lengths alone.
#pragma once

#include <span>

#include "host/shape.hpp"

namespace warpmatch::array {

struct Lengths {
  std::uint64_t left;
  std::uint64_t right;
};

// From the first word in to the last word out, if no link stalls and the host can send an edge back in the next cycle.
[[nodiscard]] std::uint64_t modelled_cycles(const Shape& shape, std::span<const Lengths> pairs);
// Of the cells that the units could compute in those cycles, the share that the pairs' tables have.
[[nodiscard]] double busy_share(const Shape& shape, std::span<const Lengths> pairs, std::uint64_t cycles);

}  // namespace warpmatch::array
