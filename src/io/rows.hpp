// Hits as rows of TSV or BED.
#pragma once

#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "warpmatch/searcher.hpp"

namespace warpmatch::io {

class RowWriter {
 public:
  RowWriter(RowFormat format, std::string_view path, const PatternList& patterns);
  void write(const Match& match, Buffer& rows) const;

 private:
  RowFormat format_;
  std::string file_field_;
  const PatternList& patterns_;
};

}  // namespace warpmatch::io
