// One worker's dealings with what all share: it fetches readings, and hands in parcels and tallies. For the worker's
// own small files, it does each once for the batch.
#pragma once

#include <vector>

#include "search/pipeline.hpp"

namespace warpmatch {

class Courier {
 public:
  explicit Courier(Pipeline& pipeline) : pipeline_(pipeline) {}

  [[nodiscard]] Pipeline& pipeline() const { return pipeline_; }

  // Null when no chunk is left, or the search has ended.
  std::shared_ptr<Reading> choose();
  // No more of its chunks are wanted.
  void retire(const Reading& reading);
  void note(const Reading& reading, int ordinal, const Work& work, double scan_seconds);
  // These take a part of a chunk's output, and the rest, and leave an empty parcel. False once the search has ended.
  bool push_part(const std::shared_ptr<Reading>& reading, const Chunk& chunk, Parcel& parcel);
  bool push_last(const std::shared_ptr<Reading>& reading, const Chunk& chunk, Parcel& parcel,
                 const std::exception_ptr& error);

 private:
  bool push(const std::shared_ptr<Reading>& reading, const Chunk& chunk, Parcel& parcel, bool ends_chunk);
  bool hand_in(Parcel& spare);

  Pipeline& pipeline_;
  Readings::List own_;
  Readings::List sent_;  // Kept, since freeing them would slow the one thread that delivers.
  std::vector<OrderedQueue<Parcel>::Entry> held_;
  std::size_t held_weight_ = 0;
  Work held_work_;  // On the CPU.
};

}  // namespace warpmatch
