// Finds a guide, within one edit, on both strands of two short sequences.
#include <iostream>
#include <vector>
#include <warpmatch/warpmatch.hpp>

int main() {
  const warpmatch::Searcher searcher({"GATTACA"}, {.max_errors = 1, .alphabet = warpmatch::Alphabet::dna});

  const std::vector<std::int64_t> offsets{0, 11, 21};
  const warpmatch::Column sequences{"CCGATCACACCttgtaatcgg", offsets};
  for (const warpmatch::Hit& hit : searcher.find_all(sequences)) {
    std::cout << hit.record << ' ' << static_cast<char>(hit.strand) << ' ' << hit.start << ' ' << hit.end << '\n';
  }
}
