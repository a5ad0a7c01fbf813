// Files that are read whole: lists of patterns, and of strings to compare.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace warpmatch::io {

// `check` hears of sizes before they are reached, and may throw. If it `is_text` with no LF, a CR ends its lines.
std::string read_whole(const Input& input, bool is_text, const std::function<void(std::uint64_t)>& check);

// As `take_line`, and drops the byte-order mark that a file keeps when `cat` has put it after another.
std::string_view take_listed_line(std::string_view& text);

}  // namespace warpmatch::io
