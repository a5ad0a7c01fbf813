// Files that are read whole: lists of patterns, and of strings to compare.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input.hpp"

namespace warpmatch::io {

// `check` hears of sizes before they are reached, and may throw. If it `is_text` with no LF, a CR ends its lines.
std::string read_whole(const Input& input, bool is_text, const std::function<void(std::uint64_t)>& check);

// As `take_line`, and drops the byte-order mark that a file keeps when `cat` has put it after another.
std::string_view take_listed_line(std::string_view& text);

// Tells of the first line with each kind of doubt.
class Doubts {
 public:
  Doubts(const Input& input, const std::function<void(const std::string&)>& warn) : input_(input), warn_(warn) {}

  void operator()(std::size_t line, std::string_view what);

 private:
  const Input& input_;
  const std::function<void(const std::string&)>& warn_;
  std::vector<std::string> told_;
};

}  // namespace warpmatch::io
