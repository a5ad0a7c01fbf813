#include "align/scan.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "align/station.hpp"
#include "base/parallel.hpp"
#include "plan/align_tuning.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::alignment {
namespace {

struct Task {
  std::shared_ptr<const Windows> windows;
  std::span<const Segment> queries;
  bool is_on_gpu;
};

class Scan {
 public:
  Scan(Job& job, Targets& targets, u64 traced, const std::function<void(const Row&)>& take)
      : job_(job),
        targets_(targets),
        traced_(traced),
        take_(take),
        rows_(static_cast<double>(job.query_letters.bytes.size())) {}

  void run() {
    read_block();
    if (!block().letters.is_on_gpu) job_.inspect_targets(block().letters.bytes);
    if (job_.queries.empty()) return;
    const bool is_one_task = block().is_last && batch_size() == waiting_.size();
    const unsigned slots = job_.slots(true);
    const unsigned of_cpu = std::min(job_.threads, 2U);
    const unsigned workers = is_one_task                                        ? 1
                             : is_on_gpu_ || (job_.may_use_gpu() && of_cpu > 1) ? slots * tuning::kWorkersPerGpu
                                                                                : of_cpu;
    for_each_part(workers, workers, [&](std::size_t worker) { work(static_cast<unsigned>(worker % slots)); });
    if (job_.explains()) {
      job_.explain(formatted("pairs: {} in lanes of 8 or 16 bits, and {} in strips of 32 or 64",
                             pairs_ - pairs_in_strips_, pairs_in_strips_.load()));
    }
  }

 private:
  [[nodiscard]] const Block& block() const { return *windows_->block; }

  [[nodiscard]] compare::Estimate estimate_for(double rows) const {
    const auto letters = static_cast<double>(block().letters.bytes.size());
    const bool in_lanes = job_.uses_lanes && windows_->segments.size() >= tuning::kLeastInLanes;
    return {rows * letters / (in_lanes ? tuning::kCoreLaneRate : tuning::kCoreStripRate),
            rows * letters / (in_lanes ? tuning::kGpuLaneRate : tuning::kGpuStripRate)};
  }

  // Over the last block, with the traceback, whose size is known before the scores only if it is global.
  [[nodiscard]] std::optional<double> passes_left() const {
    if (!block().is_last || job_.scoring.mode != affine::Mode::global) return std::nullopt;
    const auto targets = static_cast<double>(std::max<std::size_t>(windows_->segments.size(), 1));
    const double cells_per_target = rows_ * static_cast<double>(block().letters.bytes.size()) / targets;
    const auto leaf_cells = static_cast<double>(tuning::kLeafCells * job_.queries.size());
    if (cells_per_target <= leaf_cells) return 1;  // Leaves are traced on the CPU.
    const double share_traced = std::min(static_cast<double>(traced_) / targets, 1.0);
    return 1 + (tuning::kPassesOfHalving * share_traced * (1 - (leaf_cells / cells_per_target)));
  }

  void read_block() {
    windows_.reset();
    waiting_ = job_.queries;
    cut(targets_.next());
  }

  // For the first of the waiting queries.
  void cut(const std::shared_ptr<const Block>& of) {
    windows_ = std::make_shared<Windows>(job_, of, waiting_.empty() ? 0 : waiting_.front().size);
    compare::Estimate estimate = estimate_for(static_cast<double>(letters_in(waiting_)));
    estimate.gpu_seconds += static_cast<double>(block().letters.bytes.size()) / tuning::kPageableCopyRate;
    is_on_gpu_ = job_.prefers_gpu(estimate, passes_left());
  }

  [[nodiscard]] std::size_t batch_size() const {
    const u64 most_scores = std::min<u64>(tuning::kScoresPerTask, job_.budget.limit() / 64 / job_.slots(true));
    const std::size_t most = std::min<std::size_t>(waiting_.size(), most_scores / (windows_->segments.size() + 1));
    const compare::Estimate of_row = estimate_for(1);
    const double most_rows =
        tuning::kSecondsPerTask / (is_on_gpu_ ? of_row.gpu_seconds : job_.seconds_for(of_row, false));
    std::size_t count = 1;
    for (double rows = waiting_[0].size; count < most && rows < most_rows; ++count) {
      if (waiting_[count].size < windows_->least_rows) break;
      rows += waiting_[count].size;
    }
    return count;
  }

  std::optional<Task> next_task() {
    const std::lock_guard lock(tasks_mutex_);
    if (has_failed_ || windows_ == nullptr || (waiting_.empty() && block().is_last)) return std::nullopt;
    if (waiting_.empty()) read_block();
    if (waiting_.front().size < windows_->least_rows) cut(windows_->block);
    const auto queries = waiting_.first(batch_size());
    waiting_ = waiting_.subspan(queries.size());
    return Task{windows_, queries, is_on_gpu_};
  }

  void work(unsigned slot) {
    try {
      Station station(job_, slot);
      HugeVector<int> scores;
      while (const std::optional<Task> task = next_task()) {
        const auto queries = without_empty(task->queries);
        const auto targets = without_empty(task->windows->segments);
        scores.resize(queries.size() * targets.size());
        station.score(task->is_on_gpu, task->windows->block->letters, queries, targets, scores);
        std::span<const int> rest = scores;
        for (auto left = task->queries; !left.empty();) finish_rows(station, *task->windows, left, rest);
        report(*task);
      }
    } catch (...) {
      has_failed_ = true;
      throw;
    }
  }

  // Takes the first queries and their scores, as far as one call of the strips serves them.
  void finish_rows(Station& station, const Windows& windows, std::span<const Segment>& queries,
                   std::span<const int>& scores) {
    const auto targets = without_empty(windows.segments);
    std::vector<affine::Table> tables;
    std::vector<Row> rows;
    std::vector<std::size_t> first_tables;
    for (; !queries.empty() && tables.size() + rows.size() < tuning::kTablesPerCall; queries = queries.subspan(1)) {
      const Segment& query = queries.front();
      const auto own = scores.first(query.size > 0 ? targets.size() : 0);
      scores = scores.subspan(own.size());
      rows.push_back({job_.scoring, *windows.block, windows.segments, query, own, {}});
      first_tables.push_back(tables.size());
      for (auto at = own.begin(); (at = std::find(at, own.end(), affine::kUnscored)) != own.end(); ++at) {
        const Segment& target = targets[static_cast<std::size_t>(at - own.begin())];
        tables.push_back({{query.begin, query.size, false}, {target.begin, target.size, false}, false});
      }
    }
    std::vector<affine::Cell> ends(tables.size());
    station.fill(windows.block->letters, job_.scoring.mode, tables, ends);
    pairs_in_strips_ += tables.size();
    pairs_ += rows.size() * windows.segments.size();
    const auto threads =
        std::clamp<std::size_t>(rows.size() * targets.size() / tuning::kScoresPerThread, 1, job_.threads);
    for_each_part(rows.size(), static_cast<unsigned>(threads), [&](std::size_t at) {
      rows[at].ends = std::span(ends).subspan(first_tables[at]);
      take_(rows[at]);
    });
  }

  void report(const Task& task) {
    const std::optional<double> share = task.windows->block->share;
    if (!job_.options.progress || !share || rows_ == 0) return;
    const double done = done_ += *share * static_cast<double>(letters_in(task.queries)) / rows_;
    if (std::this_thread::get_id() == caller_) job_.options.progress(std::min(done, std::nextafter(1.0, 0)));
  }

  Job& job_;
  Targets& targets_;
  const u64 traced_;
  const std::function<void(const Row&)>& take_;
  const double rows_;  // Of all the queries.
  const std::thread::id caller_ = std::this_thread::get_id();
  std::atomic<bool> has_failed_ = false;
  std::atomic<double> done_ = 0;

  std::mutex tasks_mutex_;
  std::shared_ptr<const Windows> windows_;  // Null once reading has failed.
  std::span<const Segment> waiting_;        // The queries that have yet to meet it.
  bool is_on_gpu_ = false;

  std::atomic<u64> pairs_ = 0;
  std::atomic<u64> pairs_in_strips_ = 0;
};

}  // namespace

void scan(Job& job, Targets& targets, u64 traced, const std::function<void(const Row&)>& take) {
  Scan(job, targets, traced, take).run();
}

}  // namespace warpmatch::alignment
