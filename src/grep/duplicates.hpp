// A Grep never tells which pattern matched, and each copy of one would cost as much again.
#pragma once

#include "warpmatch/patterns.hpp"

namespace warpmatch::grep {

PatternList without_duplicates(PatternList patterns);

}  // namespace warpmatch::grep
