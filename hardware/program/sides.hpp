// The records of two files, with their letters as `warpmatch distance --files` compares them.
#pragma once

#include <string>
#include <vector>

namespace warpmatch::array {

// They are as long.
struct Sides {
  std::vector<std::string> left;
  std::vector<std::string> right;
};

Sides read_sides(const std::string& left_path, const std::string& right_path, bool is_raw);

}  // namespace warpmatch::array
