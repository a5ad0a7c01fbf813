// From the ends that a scanner found in flat text to hits: records, true costs, sites, starts and alignments.
//
// It needs only the chunk, and the ends within the plan's shadow_reach of the range, so chunks are resolved in
// parallel.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "plan/plan.hpp"
#include "plan/scanner.hpp"
#include "search/diagonals.hpp"
#include "search/end_sorter.hpp"
#include "search/text_windows.hpp"

namespace warpmatch {

// How much is wanted of each hit. The rest is never worked out.
enum class Detail : std::uint8_t { count, positions, names, alignments };

class Resolver {
 public:
  static constexpr std::size_t kBytesPerEnd = 64;  // With a record for every other one.

  Resolver(const Plan& plan, Detail detail)
      : plan_(plan), detail_(detail), diagonals_(plan.variants.view(), plan.budget) {}

  // Decides which ends in `owned` are hits, and returns how many.
  std::size_t select(const Chunk& chunk, Range owned, std::span<const End> ends, RemoteText* remote);
  // Appends those hits, for Detail::positions.
  void append_hits(std::vector<Hit>& hits);
  // For more detail: visits them in order, until `visit` returns false. Then it returns false too.
  bool describe(const Chunk& chunk, const std::function<bool(const Match&)>& visit);

 private:
  static constexpr u32 kNone = ~0U;

  // The ends [first, last) lie in one record.
  struct Run {
    Record record;
    u32 first;
    u32 last;
  };
  // The nearest ends of the same variant and record.
  struct Neighbours {
    u32 left = kNone;
    u32 right = kNone;
  };

  void assign_records(const Chunk& chunk);
  void fetch_text();
  void link(const Run& run);
  void rescore(const Run& run);
  [[nodiscard]] bool is_doubtful(End end, const Record& record) const;
  [[nodiscard]] bool is_shadowed(u32 index) const;
  [[nodiscard]] u32 earliest_start(End end, const Record& record) const;
  u32 trace_back(End end, const Record& record);
  void fill(Hit& hit, u32 start, End end, const Record& record) const;

  const Plan& plan_;
  const Detail detail_;
  EndSorter sorter_;
  TextWindows text_;
  Diagonals diagonals_;
  Cigar cigar_;

  std::vector<End> ends_;
  std::vector<Run> runs_;
  std::vector<Neighbours> neighbours_;
  std::vector<u32> latest_of_variant_;
  std::vector<u8> is_doubtful_;
  std::vector<u8> is_hit_;
};

}  // namespace warpmatch
