// What the command line of `grep` asks for.
#pragma once

#include "path_walker.hpp"
#include "search_request.hpp"

namespace warpmatch::cli {

enum class Listed : std::uint8_t { no_files, with_a_match, without };

struct GrepRequest : SearchRequest {
  GrepOptions grep;                   // Its `search` is the request's, once that is settled.
  std::optional<InputFormat> format;  // As --input gives it.
  WalkRules walk;
  Listed listed = Listed::no_files;
  std::optional<bool> shows_paths;
  std::optional<std::uint64_t> context;
  bool whole_words = false;
  bool whole_lines = false;
  bool counts = false;
  bool is_quiet = false;
  bool is_strict = false;
};

Command grep_command(GrepRequest& request);
// Prints the help and leaves, if that is what was asked for.
GrepRequest parse_grep(std::span<char*> arguments);

}  // namespace warpmatch::cli
