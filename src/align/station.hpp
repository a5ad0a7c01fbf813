// One worker's way to the devices. Each call goes to the one that would be done first.
#pragma once

#include "align/job.hpp"

namespace warpmatch::alignment {

class Station {
 public:
  Station(Job& job, unsigned slot) : job_(job), slot_(slot) {}

  // As those of a Scorer. `cells_left` are those of the whole call from here on, if they are known.
  void score(bool on_gpu, const Letters& letters, std::span<const Segment> queries, std::span<const Segment> targets,
             std::span<int> scores);
  void fill(const Letters& letters, affine::Mode mode, std::span<const affine::Table> tables,
            std::span<affine::Cell> ends, std::span<affine::Edge> edges = {}, std::optional<double> cells_left = {});

 private:
  void run(bool on_gpu, const Letters& letters, u64 bytes, const std::function<void(Scorer&)>& work);

  Job& job_;
  const unsigned slot_;
  std::unique_ptr<Scorer> on_cpu_;
  std::unique_ptr<Scorer> on_gpu_;
};

}  // namespace warpmatch::alignment
