// Tells an Observer how far a search has come, and which records it has met.
#pragma once

#include <optional>

#include "search/output.hpp"

namespace warpmatch {

class Watch {
 public:
  explicit Watch(const Observer& observer) : observer_(observer) {}

  // For any thread, before it hands in any of the chunk's hits.
  void note(const Chunk& chunk, Parcel& parcel) const;
  // For each parcel, in order.
  void deliver(const Parcel& parcel);
  void end_text();

 private:
  void end_record();

  const Observer& observer_;
  std::uint64_t done_ = 0;
  std::optional<Parcel::Seen> open_;  // The last record so far, which later chunks may lengthen.
};

}  // namespace warpmatch
