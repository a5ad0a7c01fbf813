// Refusing text for which a search of bytes would not be a search of code points.
#pragma once

#include <string_view>

#include "plan/plan.hpp"

namespace warpmatch {

// `name` is the text's, for the message.
void enforce(TextRule rule, const Chunk& chunk, std::string_view name);

}  // namespace warpmatch
