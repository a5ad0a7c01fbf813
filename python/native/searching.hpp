// Patterns and searchers. python/warpmatch/_searcher.py makes the public class of them.
#pragma once

#include "columns.hpp"
#include "source.hpp"

namespace warpmatch::python {

struct BoundSearcher {
  BoundSearcher(PatternList patterns, const SearchOptions& given);

  // Whether even its worst case is over before anyone would reach for Ctrl-C.
  [[nodiscard]] bool is_brief(const Source& source) const;

  const SearchOptions options;
  const Searcher searcher;
  std::uint64_t steps_per_byte = 1;
};

// Hits with their strings, within the searcher's limit of memory.
class Matches {
 public:
  explicit Matches(Resources resources) : resources_(std::move(resources)) {}

  // `more_bytes` are what the caller keeps beside them.
  void add(std::span<const Match> matches, std::size_t more_bytes = 0);
  [[nodiscard]] std::size_t weight() const { return (hits.size() * sizeof(Hit)) + texts_.weight() + cigars_.weight(); }
  // The hits, and a dict of the columns `match` and `cigar`. It is empty again.
  std::pair<nb::object, nb::dict> take(bool is_str);

  std::vector<Hit> hits;

 private:
  Resources resources_;
  Texts texts_;
  Texts cigars_;
};

void bind_patterns(nb::module_& module);
void bind_searcher(nb::module_& module);
void bind_files(nb::module_& module);

}  // namespace warpmatch::python
