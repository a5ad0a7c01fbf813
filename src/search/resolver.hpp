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
#include "search/aligner.hpp"
#include "search/end_sorter.hpp"
#include "search/excerpt.hpp"

namespace warpmatch {

// How much is wanted of each hit. The rest is never worked out.
enum class Detail : std::uint8_t { count, costs, records, positions, names, alignments };

class Resolver {
 public:
  static constexpr std::size_t kBytesPerEnd = 64;  // With a record for every other one.

  // The ends [first, last) lie in one record.
  struct Run {
    Record record;
    u32 first;
    u32 last;
  };
  using Runs = std::span<const Run>;

  Resolver(const Plan& plan, Detail detail) : plan_(plan), detail_(detail), aligner_(plan) {}

  // Keeps the ends in `owned` that are hits, and returns them by record. Under Report::best, these are the best of
  // each record's part. The chunk is the excerpt's, if there is one.
  Runs select(const Chunk& chunk, const Excerpt* excerpt, Range owned, std::span<const End> ends, RemoteText* remote);

  [[nodiscard]] std::span<const End> ends_of(Runs runs) const {
    return runs.empty() ? std::span<const End>() : std::span(ends_).first(runs.back().last).subspan(runs.front().first);
  }
  // In the text itself, where a run's own record may be an excerpt's.
  [[nodiscard]] const Record& record_of(const Run& run) const {
    return excerpt_ != nullptr ? excerpt_->source_record(run.record.number) : run.record;
  }

  // For Detail::positions.
  void append_hits(Runs runs, std::vector<Hit>& hits);
  // For more detail: visits the hits in order, until `visit` returns false. Then it returns false too.
  bool describe(Runs runs, const std::function<bool(const Match&)>& visit);

 private:
  static constexpr u32 kNone = ~0U;

  // The nearest ends of the same variant and record.
  struct Neighbours {
    u32 left = kNone;
    u32 right = kNone;
  };

  void assign_records();
  void fetch_text();
  void choose_with_gaps(Range owned);
  void choose_with_pam();
  void choose_best();
  // Drops the ends for which keep(index) is false, and the runs that this empties.
  template <class Keep>
  void filter(Keep keep);
  void link(const Run& run);
  void rescore(const Run& run);
  [[nodiscard]] bool is_shadowed(u32 index) const;
  // Returns the hit's place in the source's text.
  Range fill(Hit& hit, u32 index, const Run& run);

  const Plan& plan_;
  const Detail detail_;
  EndSorter sorter_;
  Aligner aligner_;
  const Chunk* chunk_ = nullptr;
  const Excerpt* excerpt_ = nullptr;

  std::vector<End> ends_;
  std::vector<u32> pam_starts_;  // For each end, or empty.
  std::vector<Run> runs_;
  std::vector<Neighbours> neighbours_;
  std::vector<u32> latest_of_variant_;
  std::vector<u8> marks_;
};

}  // namespace warpmatch
