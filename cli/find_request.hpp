// What the command line of `find` asks for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "warpmatch/warpmatch.hpp"

namespace warpmatch::cli {

enum class Wanted : std::uint8_t { rows, count, counts_by_pattern };

struct FindRequest {
  struct PatternSource {
    std::string text;
    bool is_file;
  };

  std::vector<PatternSource> patterns;
  PatternFormat pattern_format = PatternFormat::automatic;
  std::vector<std::string> files;
  InputFormat input = InputFormat::automatic;
  std::optional<Alphabet> alphabet;  // Unset: told from the first file.
  SearchOptions search;
  Wanted wanted = Wanted::rows;
  RowFormat format = RowFormat::tsv;
  bool header = true;
  bool progress = true;
  bool explain = false;
  bool stats = false;
};

// Prints the help and leaves, if that is what was asked for.
FindRequest parse_find(std::span<char*> arguments);

}  // namespace warpmatch::cli
