// The `find` command.
#pragma once

#include <span>

#include "find_request.hpp"

namespace warpmatch::cli {

[[noreturn]] void run_find(std::span<char*> arguments);

}  // namespace warpmatch::cli
