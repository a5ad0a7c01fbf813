// From positions in UTF-8 to those in a str.
#pragma once

#include <span>

#include "source.hpp"

namespace warpmatch::python {

// Neither needs the GIL.
bool are_code_points_bytes(const Source& source);
// A hit that splits a code point, as one in bytes or DNA can, grows to hold all of it.
void count_in_code_points(const Source& source, std::span<Hit> hits, const Resources& resources);

}  // namespace warpmatch::python
