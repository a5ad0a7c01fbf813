// How the library reports failure. It never prints or exits.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace warpmatch {

enum class ErrorKind : std::uint8_t {
  request,  ///< The patterns, options or arguments cannot be searched.
  input,    ///< A text or pattern file is missing, damaged or of a kind that cannot be read.
  device,   ///< A GPU that was asked for is missing or has failed.
  memory,   ///< The job needs more than `Resources::max_memory`.
};

/// `what()` names the cause, and the file and line where there is one. It is safe to show on a terminal.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

/// `text` as rows and messages spell it: `\\ \t \n \r`, and `\xNN` for other control bytes and invalid UTF-8.
[[nodiscard]] std::string escape(std::string_view text);

}  // namespace warpmatch
