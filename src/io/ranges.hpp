// Narrowing a file to a range of its bytes. The two ranges beside a cut both move it to the same record's start, so
// neither needs to hear from the other.
#pragma once

#include "base/chunk.hpp"
#include "io/input.hpp"

namespace warpmatch::io {

struct RangeRules {
  Margins margins;
  bool needs_whole_records = false;
  unsigned threads = 0;  // As in `Resources`.
};

bool is_divisible(const Input& input);

// Before its stream is taken. False if the range has nothing of it.
bool narrow(Input& input, const ByteRange& range, const RangeRules& rules);

}  // namespace warpmatch::io
