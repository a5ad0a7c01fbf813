// Rule files of Snort 2, Snort 3 and Suricata.
#pragma once

#include <string_view>

#include "io/input.hpp"
#include "warpmatch/patterns.hpp"

namespace warpmatch::io {

// Adds each content that is not negated. Refuses a malformed rule, by its line.
void read_rules(std::string_view text, const Input& input, PatternList& patterns);

}  // namespace warpmatch::io
