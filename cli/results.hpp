// What `find` prints: rows, one count, or a table of counts.
#pragma once

#include <optional>
#include <vector>

#include "find_request.hpp"
#include "sam_file.hpp"

namespace warpmatch::cli {

class Results {
 public:
  // Prints the header, if that can be done yet.
  Results(const FindRequest& request, const Searcher& searcher);

  // A file that turns out to be damaged adds nothing to the counts.
  void add(File& file, Observer observer);
  void finish();

 private:
  void print_table() const;

  const FindRequest& request_;
  const Searcher& searcher_;
  std::uint64_t count_ = 0;
  std::vector<std::uint64_t> counts_;
  std::optional<SamFile> sam_;
};

}  // namespace warpmatch::cli
