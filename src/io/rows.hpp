// Hits as rows of TSV, BED, JSON Lines or SAM.
#pragma once

#include <string_view>

#include "base/buffer.hpp"
#include "warpmatch/searcher.hpp"

namespace warpmatch::io {

class RowWriter {
 public:
  RowWriter(RowFormat format, const PatternList& patterns, const SearchOptions& options);
  void write(const Match& match, std::string_view path, std::string_view escaped_path, Buffer& rows) const;

 private:
  RowFormat format_;
  const PatternList& patterns_;
  std::string_view pam_;
};

}  // namespace warpmatch::io
