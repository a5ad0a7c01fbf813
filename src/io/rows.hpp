// Hits as rows of TSV, BED, JSON Lines or SAM.
#pragma once

#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "warpmatch/searcher.hpp"

namespace warpmatch::io {

class RowWriter {
 public:
  RowWriter(RowFormat format, std::string_view path, const PatternList& patterns, const SearchOptions& options);
  void write(const Match& match, Buffer& rows) const;

 private:
  RowFormat format_;
  std::string_view path_;
  std::string file_field_;
  const PatternList& patterns_;
  std::string_view pam_;
};

}  // namespace warpmatch::io
