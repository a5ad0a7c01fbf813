// Each query's best targets so far.
#pragma once

#include "align/scan.hpp"

namespace warpmatch::alignment {

struct Candidate {
  [[nodiscard]] bool beats(const Candidate& other) const {
    return end.score != other.end.score ? end.score > other.end.score : stretch.target < other.stretch.target;
  }

  Stretch stretch;
  affine::Cell end;  // In the stretch, as a Row has it.
};

class Ranking {
 public:
  Ranking(Job& job, Targets& targets);

  // Many threads may call it at once.
  void take(const Row& row);
  // For each query, the best first.
  std::vector<std::vector<Candidate>> finish();

 private:
  // Leaves the top ones, and returns the score that another needs to join them.
  i64 prune(std::vector<Candidate>& candidates) const;

  Job& job_;
  Targets& targets_;
  const std::size_t top_;
  const i64 least_;
  std::mutex mutex_;
  std::vector<std::vector<Candidate>> best_;
  std::vector<i64> floors_;
};

}  // namespace warpmatch::alignment
