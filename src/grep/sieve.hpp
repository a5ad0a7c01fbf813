// One thread of a Grep: takes a chunk of whole records, scans it, and prints those that it selects.
//
// Scans are kept to a few thousand ends, and each begins after the last record that is settled. So however dense the
// hits, a record costs little more than its first.
#pragma once

#include "grep/selector.hpp"

namespace warpmatch::grep {

class Sieve {
 public:
  Sieve(Pipeline& pipeline, unsigned index, const Rules& rules);
  void run();

 private:
  [[nodiscard]] std::size_t chunk_size(const Reading& reading) const;
  // These are false once the search has ended.
  bool sift(const std::shared_ptr<Reading>& reading);
  bool hand_in_part(const std::shared_ptr<Reading>& reading);

  void scan_chunk(const std::shared_ptr<Reading>& reading);
  void scan_window();
  // Returns the end of the part that it has scanned.
  u32 scan_part(u32 from, u32 to);
  [[nodiscard]] bool has_enough() const;

  Pipeline& pipeline_;
  const SearchJob& job_;
  const Rules& rules_;
  const unsigned index_;
  Courier courier_;
  Slot slot_;
  Selector selector_;
  Chunk chunk_;
  Parcel parcel_;
  u64 part_length_;
};

}  // namespace warpmatch::grep
