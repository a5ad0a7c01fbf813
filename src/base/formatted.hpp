// fmt::format, compiled once. Each file that called it directly would take ten seconds longer to compile.
#pragma once

#include <fmt/core.h>

#include <string>

namespace warpmatch {

std::string format_erased(fmt::string_view format, fmt::format_args arguments);

template <class... Args>
std::string formatted(fmt::format_string<Args...> format, Args&&... arguments) {
  return format_erased(format, fmt::make_format_args(arguments...));
}

}  // namespace warpmatch
