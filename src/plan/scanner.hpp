// The one contract between engines and the search.
//
// A scanner runs a plan over flat text and reports, once each and in any order, every end in a range whose cost may be
// within k. It knows nothing of records. Without gaps, ends and costs are exact for the flat text. With gaps a cost is
// never too high, and is exact unless the match could reach before its record, the pattern is so long that only its end
// was scanned, or the plan says that its costs are low.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/chunk.hpp"
#include "core/types.hpp"

namespace warpmatch {

struct Found {
  u64 count = 0;        // If it is beyond the capacity, it may be an estimate.
  std::span<End> ends;  // Empty if they did not all fit. They last until the next scan.
  u64 suspects = 0;     // The most that had to fit in as much room as the ends.
  u64 given_way = 0;    // Bytes that a filter left to a scan.
};

// Text that the host cannot read where it lies.
class RemoteText {
 public:
  virtual ~RemoteText() = default;
  // The bytes [from, to) of each part, one part after another. They last until the next call.
  virtual std::string_view fetch(std::span<const Range> parts) = 0;
};

// One thread uses it at a time. A GPU works between `start` and `finish`.
class Scanner : public Staging {
 public:
  // The text stays valid until the last scan of it is finished.
  virtual void load(std::string_view text) = 0;
  // With a capacity of 0, ends are only counted.
  virtual void start(Range range, std::size_t capacity) = 0;
  virtual Found finish() = 0;
  // Null if the text is in host memory.
  virtual RemoteText* remote() { return nullptr; }
};

}  // namespace warpmatch
