// The `grep` command.
#pragma once

#include <span>

#include "grep_request.hpp"

namespace warpmatch::cli {

[[noreturn]] void run_grep(std::span<char*> arguments);

}  // namespace warpmatch::cli
