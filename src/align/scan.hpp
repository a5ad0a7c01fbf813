// Scores all the queries against all the targets.
//
// A task is a block of targets and a batch of queries. While one worker reads the next block, others copy theirs to a
// GPU or score them. What narrow lanes cannot hold is done again in strips.
#pragma once

#include "align/windows.hpp"

namespace warpmatch::alignment {

// One query's scores against a block.
struct Row {
  // Calls visit(segment, cell) for each segment that scores at least `floor`, which that may raise. The cell's row is 0
  // if its place is not known.
  template <class Visit>
  void for_each(const i64& floor, Visit visit) const {
    const affine::Cell* end = ends.data();
    for (std::size_t at = 0; at < scores.size(); ++at) {
      const affine::Cell cell = scores[at] == affine::kUnscored ? *end++ : affine::Cell{scores[at], 0, 0};
      if (cell.score >= floor) visit(segments[at], cell);
    }
    for (const Segment& target : segments.subspan(scores.size())) {
      const i64 score = scoring.scheme.top(scoring.mode, target.size) -
                        (scoring.mode == affine::Mode::local ? 0 : scoring.scheme.gap(query.size));
      if (score >= floor) visit(target, affine::Cell{score, 0, 0});
    }
  }

  const Scoring& scoring;
  const Block& block;
  std::span<const Segment> segments;
  Segment query;
  std::span<const int> scores;         // Of the pairs in which neither is empty.
  std::span<const affine::Cell> ends;  // For those that are kUnscored.
};

// Many threads call `take` at once. `traced` targets of each query will be traced afterwards.
void scan(Job& job, Targets& targets, u64 traced, const std::function<void(const Row&)>& take);

}  // namespace warpmatch::alignment
