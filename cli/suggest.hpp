// What a mistyped name was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpmatch::cli {

// "; did you mean PREFIX + name?" for the names that are closest, or nothing if none is close.
std::string suggest(std::string_view given, std::span<const std::string_view> names, std::string_view prefix = "");

}  // namespace warpmatch::cli
