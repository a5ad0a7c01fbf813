#include "align/ranking.hpp"

#include <algorithm>

namespace warpmatch::alignment {

Ranking::Ranking(Job& job, Targets& targets)
    : job_(job),
      targets_(targets),
      top_(job.options.top),
      least_(job.scoring.mode == affine::Mode::local ? 1 : INT64_MIN),
      best_(job.queries.size()),
      floors_(job.queries.size(), least_) {}

void Ranking::take(const Row& row) {
  std::unique_lock lock(mutex_);
  i64 floor = floors_[row.query.index];
  lock.unlock();
  std::vector<Candidate> found;
  row.for_each(floor, [&](const Segment& segment, const affine::Cell& end) {
    const u64 target = row.block.first + segment.index;
    // Of a target's windows, the first with its best score has the leftmost end.
    if (!found.empty() && found.back().stretch.target == target) {
      if (end.score <= found.back().end.score) return;
      found.pop_back();
    } else if (found.size() > 2 * top_) {
      floor = prune(found);
    }
    found.push_back({{target, row.block.start_of(segment), segment.size}, end});
  });
  if (found.empty()) return;
  prune(found);

  lock.lock();
  std::vector<Candidate>& best = best_[row.query.index];
  const std::vector<Candidate> before = best;
  best.insert(best.end(), found.begin(), found.end());
  floors_[row.query.index] = prune(best);
  job_.add_to_alignments((best.size() - before.size()) * 2 * (sizeof(Candidate) + sizeof(Alignment)));
  const auto is_best = [&](const Candidate& candidate) { return best.size() < top_ || !best.back().beats(candidate); };
  for (const Candidate& candidate : before) {
    if (!is_best(candidate)) targets_.drop(candidate.stretch);
  }
  for (const Candidate& candidate : found) {
    if (is_best(candidate)) targets_.keep(row.block, candidate.stretch);
  }
}

i64 Ranking::prune(std::vector<Candidate>& candidates) const {
  if (candidates.size() < top_) return least_;
  std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(top_ - 1), &Candidate::beats);
  candidates.resize(top_);
  return candidates.back().end.score;
}

std::vector<std::vector<Candidate>> Ranking::finish() {
  for (std::vector<Candidate>& best : best_) std::ranges::sort(best, &Candidate::beats);
  return std::move(best_);
}

}  // namespace warpmatch::alignment
