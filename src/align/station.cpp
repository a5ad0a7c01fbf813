#include "align/station.hpp"

#include "cpu/scorer.hpp"
#include "gpu/scorer.hpp"
#include "plan/align_tuning.hpp"

namespace warpmatch::alignment {

void Station::score(bool on_gpu, const Letters& letters, std::span<const Segment> queries,
                    std::span<const Segment> targets, std::span<int> scores) {
  if (scores.empty()) return;
  if (!job_.uses_lanes) return void(std::ranges::fill(scores, affine::kUnscored));
  run(on_gpu, letters, letters_in(targets) * queries.size(),
      [&](Scorer& scorer) { scorer.score(queries, targets, scores); });
}

void Station::fill(const Letters& letters, affine::Mode mode, std::span<const affine::Table> tables,
                   std::span<affine::Cell> ends, std::span<affine::Edge> edges, std::optional<double> cells_left) {
  if (tables.empty()) return;
  double cells = 0;
  double steps = 0;  // Of the longest chain on a GPU.
  u64 bytes = 0;
  for (const affine::Table& table : tables) {
    cells += static_cast<double>(table.cells());
    steps = std::max(steps, table.columns.size + (table.rows.size / 4.0));
    bytes += table.columns.size;
  }
  const bool on_gpu = job_.prefers_gpu(
      {cells / tuning::kCoreStripRate, std::max(cells / tuning::kGpuStripRate, steps * tuning::kGpuStripStepSeconds)},
      cells_left ? std::optional(*cells_left / std::max(cells, 1.0)) : std::nullopt);
  run(on_gpu, letters, bytes, [&](Scorer& scorer) { scorer.fill(mode, tables, ends, edges); });
}

void Station::run(bool on_gpu, const Letters& letters, u64 bytes, const std::function<void(Scorer&)>& work) {
  const auto work_on = [&](gpu::Device* gpu) {
    std::unique_lock lock(job_.cpu_mutex, std::defer_lock);
    if (gpu == nullptr) lock.lock();
    std::unique_ptr<Scorer>& scorer = gpu != nullptr ? on_gpu_ : on_cpu_;
    if (!scorer) {
      scorer = gpu != nullptr ? gpu::make_scorer(job_.scoring, job_.lanes, without_empty(job_.queries), *gpu)
                              : cpu::make_scorer(job_.scoring, job_.lanes, job_.threads, job_.budget);
    }
    scorer->use(job_.query_letters, letters);
    work(*scorer);
  };
  job_.run_on(on_gpu, bytes, work_on, slot_);
}

}  // namespace warpmatch::alignment
