// The command lines of `distance` and `join`.
#pragma once

#include <optional>
#include <span>

#include "search_request.hpp"

namespace warpmatch::cli {

// Its `paths` are the operands.
struct CompareRequest : SearchRequest {
  std::optional<std::uint32_t> max_errors;
  std::vector<std::string> columns;  // For both files, or for each,
  std::vector<std::string> fields;   // as are these.
  bool progress = true;

  bool operands_are_files = false;
  bool cigar = false;

  std::optional<Ratio> min_ratio;
  std::optional<std::uint32_t> top;
  bool header = true;
};

Command distance_command(CompareRequest& request);
Command join_command(CompareRequest& request);
CompareRequest parse_distance(std::span<char*> arguments);
CompareRequest parse_join(std::span<char*> arguments);

}  // namespace warpmatch::cli
