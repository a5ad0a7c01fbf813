// Throwing the public error.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "warpmatch/error.hpp"

namespace warpmatch {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, fmt::format(format, std::forward<Args>(args)...));
}

// A user's text for a message: escaped, in quotes, and cut short if long.
inline std::string quote(std::string_view text) {
  constexpr std::size_t kShown = 60;
  return fmt::format("'{}{}'", escape(text.substr(0, kShown)), text.size() > kShown ? "..." : "");
}

}  // namespace warpmatch
