// The slow, obvious grep: every substring of a record is compared with every pattern.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "warpmatch/grep.hpp"

namespace warpmatch::test {

using Places = std::vector<std::pair<std::size_t, std::size_t>>;

// Nothing if the record does not match; else where the matches that -o prints begin and end.
std::optional<Places> grep_oracle(const std::vector<std::string>& patterns, const std::string& record,
                                  const GrepOptions& options);

}  // namespace warpmatch::test
