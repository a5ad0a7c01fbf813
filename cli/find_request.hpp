// What the command line of `find` asks for.
#pragma once

#include "search_request.hpp"

namespace warpmatch::cli {

enum class Wanted : std::uint8_t { rows, count, counts_by_pattern };

struct FindRequest : SearchRequest {
  Wanted wanted = Wanted::rows;
  RowFormat format = RowFormat::tsv;
  bool header = true;
  bool progress = true;
};

Command find_command(FindRequest& request);
// Prints the help and leaves, if that is what was asked for.
FindRequest parse_find(std::span<char*> arguments);

}  // namespace warpmatch::cli
