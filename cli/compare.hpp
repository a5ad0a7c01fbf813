// `warpmatch distance` and `warpmatch join`.
#pragma once

#include "compare_request.hpp"

namespace warpmatch::cli {

[[noreturn]] void run_distance(std::span<char*> arguments);
[[noreturn]] void run_join(std::span<char*> arguments);

}  // namespace warpmatch::cli
