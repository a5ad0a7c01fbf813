// Testing a reader by where it lets ACGT be found.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/text.hpp"

namespace warpmatch::test {

using Strings = std::vector<std::string>;

// "name:start" for each.
Strings places_in(const std::string& path, InputFormat format, std::size_t chunk_size);

// In chunks of every size, plain and in each compression.
void expect_places(const std::string& content, const Strings& expected, InputFormat format = InputFormat::automatic);
void expect_refusal(const std::string& content, std::string_view words, InputFormat format = InputFormat::automatic);

}  // namespace warpmatch::test
