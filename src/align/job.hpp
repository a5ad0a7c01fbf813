// One call's queries, scores and devices.
#pragma once

#include <memory>
#include <mutex>

#include "compare/crew.hpp"
#include "plan/scorer.hpp"

namespace warpmatch::alignment {

// The longest first; those of one size keep their order, which is by index and place.
std::vector<Segment> longest_first(std::span<const Segment> segments);
// Of such a list.
std::span<const Segment> without_empty(std::span<const Segment> sorted);

class Job : public compare::Crew {
 public:
  // It has yet to begin.
  Job(const Strings& given_queries, const AlignOptions& given);

  [[nodiscard]] affine::Side query(std::size_t index) const {
    const std::int64_t begin = queries_.offsets[index];
    return {static_cast<u64>(begin - queries_.offsets[0]), static_cast<u32>(queries_.offsets[index + 1] - begin),
            false};
  }
  // The most letters of a target that an alignment of so many rows and at least this score can span.
  [[nodiscard]] u64 widest(u32 rows, i64 score) const;
  // Warns of what the first targets hold.
  void inspect_targets(std::string_view letters);
  // And of what the best hold, unless it has done so.
  void inspect_best(std::string_view letters) const;
  // The alignments so far and the copies of their targets share half of the budget; scoring and tracing have the rest.
  // One thread calls these at a time.
  void add_to_alignments(u64 bytes) { require_for_best(alignment_bytes_ += bytes, target_bytes_); }
  void require_for_targets(u64 bytes) { require_for_best(alignment_bytes_, target_bytes_ = bytes); }
  u64 next_serial() { return ++serial_; }

  const AlignOptions& options;

 private:
  // Whether it did.
  bool warn_of_strays(std::string_view letters, std::string_view whose) const;  // NOLINT(modernize-use-nodiscard)
  void warn_of_unfit_matrix() const;
  void require_for_best(u64 alignments, u64 targets) const {
    budget.require(2 * (alignments + targets),
                   alignments > targets ? "so many alignments" : "keeping the best targets");
  }

  u64 alignment_bytes_ = 0;
  u64 target_bytes_ = 0;
  bool has_stray_targets_ = false;
  std::atomic<u64> serial_ = 0;
  compare::Fetched fetched_;
  const Column queries_;

 public:
  const Letters query_letters;
  const std::vector<Segment> queries;  // Longest first.
  const bool is_dna;
  const Scoring scoring;
  const bool uses_lanes;
  const LaneChoice lanes;
  std::mutex cpu_mutex;  // A worker that scores on the CPU has all the threads.
};

}  // namespace warpmatch::alignment
