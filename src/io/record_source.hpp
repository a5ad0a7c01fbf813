// Chunks of whole records, which also keep their stored bytes: for grep, and for JSON, which cannot be read in parts.
//
// The record that a piece leaves open is carried over to the piece that ends it, so memory grows with the longest.
#pragma once

#include <memory>

#include "base/chunk.hpp"
#include "base/memory_budget.hpp"
#include "io/input.hpp"

namespace warpmatch::io {

struct RecordRules {
  const MemoryBudget& budget;
  char line_end = '\n';
  bool counts_lines = true;
  bool detects_binary = false;  // Its NULs then become line ends.
  bool may_map = false;

  // Refuses a record that, with the copies that it is searched and printed from, would not fit.
  void check_length(std::size_t length, std::string_view file_name) const;
};

// Takes over the input's stream.
std::unique_ptr<ChunkSource> read_whole_records(Input& input, const RecordRules& rules);

}  // namespace warpmatch::io
