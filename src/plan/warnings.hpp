// Requests that are valid, but more often a mistake than meant.
#pragma once

#include <string>
#include <vector>

#include "warpmatch/patterns.hpp"

namespace warpmatch {

// The patterns can be searched with these options.
std::vector<std::string> warnings_for(const PatternList& patterns, const SearchOptions& options);

}  // namespace warpmatch
