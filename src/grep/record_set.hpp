// Records that equal a pattern, by a hash table: one lookup for each, where a scan would stop at every pattern within
// it.
//
// Lookups go in batches, so that a core waits for many cache misses at once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/huge_pages.hpp"
#include "base/memory_budget.hpp"
#include "grep/records.hpp"

namespace warpmatch::grep {

class RecordSet {
 public:
  // Whether it selects what a scan would.
  static bool can_stand_in(const PatternList& patterns, const GrepOptions& options);

  RecordSet(PatternList patterns, const SearchOptions& options);

  void select(const Records& records, std::string_view text, bool needs_matches, Selection& selection) const;
  [[nodiscard]] std::string explain() const;

 private:
  struct Entry {
    std::uint32_t tag = 0;
    std::uint32_t pattern = 0;  // From 1; 0 if it is free.
  };

  // The one spelling of all texts that equal this one. It may lie in `room`.
  std::string_view canonical(std::string_view text, std::string& room) const;
  [[nodiscard]] std::uint64_t hash_ahead(std::string_view key) const;
  // Where the key is, or would go.
  [[nodiscard]] std::size_t place_of(std::string_view key, std::uint64_t hash) const;

  const bool ignores_case_;
  const bool is_utf8_;
  PatternList keys_;
  std::size_t longest_ = 0;  // Of the records that can equal one.
  HugeVector<Entry> entries_;
};

}  // namespace warpmatch::grep
