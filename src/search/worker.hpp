// One thread of a search. On a GPU it has two chunks under way: it reads one while the other is copied and scanned.
#pragma once

#include <array>

#include "search/output.hpp"
#include "search/resolver.hpp"
#include "search/slot.hpp"

namespace warpmatch {

class Worker {
 public:
  Worker(Pipeline& pipeline, unsigned index);
  void run();

 private:
  // What became of the attempt to start a chunk.
  struct Started {
    Slot* slot = nullptr;  // Null if there was none left.
    bool only_counts = false;
    Range part{};  // Whose scan is under way; empty if there is nothing to scan.
    std::exception_ptr error;
  };

  Started start(Slot& slot, std::shared_ptr<Reading> reading);
  // False once the search has ended.
  bool complete(const Started& started);
  bool resolve_in_parts(Slot& slot, Range part);
  bool resolve(Slot& slot, Range owned, std::span<const End> ends);
  bool emit(Resolver::Runs runs, const Slot& slot);
  bool emit_contender(Resolver::Runs run, const Slot& slot);
  [[nodiscard]] Range next_part(u32 from, const Chunk& chunk) const;
  [[nodiscard]] bool every_end_is_a_hit(const Chunk& chunk) const;
  [[nodiscard]] Range with_shadows(Range owned, const Chunk& chunk) const;

  Pipeline& pipeline_;
  const SearchJob& job_;
  const bool recruits_;
  const bool makes_way_;
  Courier courier_;
  std::array<Slot, 2> slots_;
  Resolver resolver_;
  Parcel parcel_;
  u64 part_length_ = ~0U;  // Whose ends would fit in the buffer, to judge by the last scan.
};

}  // namespace warpmatch
