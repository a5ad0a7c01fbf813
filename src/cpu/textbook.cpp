#include "cpu/engines.hpp"

namespace warpmatch::cpu {

void run(const TextbookTable& table, Scan& scan) {
  const TextbookScan job{table.view(), scan.patterns, scan.text, scan.range};
  const u32 first = subtract_to_zero(scan.range.from + 1, table.longest);
  using enum Textbook;
  switch (table.method) {
    case brute_force: return search_by<brute_force>(job, first, scan.range.to, scan);
    case pfac: return search_by<pfac>(job, first, scan.range.to, scan);
    case horspool: return search_by<horspool>(job, first, scan.range.to, scan);
    case quick_search: return search_by<quick_search>(job, first, scan.range.to, scan);
  }
}

}  // namespace warpmatch::cpu
