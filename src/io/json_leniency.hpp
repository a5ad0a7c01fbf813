// What Python and JavaScript write as JSON, and simdjson refuses.
#pragma once

#include <string>
#include <string_view>

namespace warpmatch::io {

// With 0 for NaN, Infinity and long integers, and U+FFFD for half of a surrogate pair. Other faults stay.
std::string standard_json(std::string_view line);

}  // namespace warpmatch::io
