// Throwing the public error.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "base/formatted.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch {

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(kind, formatted(format, std::forward<Args>(args)...));
}

// A user's text for a message: escaped, in quotes, and cut short if long.
inline std::string quote(std::string_view text) {
  constexpr std::size_t kShown = 60;
  return formatted("'{}{}'", escape(text.substr(0, kShown)), text.size() > kShown ? "..." : "");
}

}  // namespace warpmatch
