// Edit distances from a chain of chips.
#pragma once

#include <span>
#include <vector>

#include "host/letters.hpp"
#include "host/link.hpp"
#include "host/shape.hpp"

namespace warpmatch::array {

// Of each pair, in bytes. It resets the chain first, so nothing remains of a call that failed. It throws an Error if a
// pair needs more letter bits than the chain has, or if a word comes back as no chain of that shape would return it.
[[nodiscard]] std::vector<std::uint64_t> distances(Link& link, const Shape& shape, std::span<const Pair> pairs);

}  // namespace warpmatch::array
