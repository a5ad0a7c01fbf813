// Shares the work of a comparison among threads.
#include "cpu/comparer.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch::cpu {
namespace {

class CpuComparer final : public Comparer {
 public:
  CpuComparer(const Codes& codes, unsigned threads) : codes_(codes), threads_(threads) {}

  [[nodiscard]] bool is_gpu() const override { return false; }

  void fill_tables(std::span<const Pair> pairs, std::span<u32> costs) override {
    u64 cells = 0;
    for (const Pair& pair : pairs)
      cells += u64{pair.first.size + tuning::kPairOverhead} * (pair.second.size + tuning::kPairOverhead);
    const std::size_t width = tables_at_once();
    for_each_part(divide_up(pairs.size(), width), threads_for(cells), [&](std::size_t part) {
      const std::size_t count = std::min(width, pairs.size() - (part * width));
      fill_some(pairs.subspan(part * width, count), costs.subspan(part * width, count));
    });
  }

  void follow_diagonals(std::span<const Attempt> attempts, std::span<Reach> reaches) override {
    const std::size_t share = divide_up(attempts.size(), threads_ * tuning::kSharesPerThread);
    for_each_part(divide_up(attempts.size(), share), threads_, [&](std::size_t part) {
      Wavefronts wavefronts;
      for (std::size_t at = part * share; at < std::min(attempts.size(), (part + 1) * share); ++at)
        reaches[at] = wavefronts.follow(codes_, attempts[at]);
    });
  }

  // A sweep that would outlast its share of the others gets all threads.
  void sweep(std::span<Sweep> sweeps) override {
    const auto cells_of = [&](const Sweep& job) { return static_cast<double>(job.rows.size) * job.width(); };
    double cells = 0;
    for (const Sweep& job : sweeps) cells += cells_of(job);
    std::vector<Sweep*> small;
    for (Sweep& job : sweeps) {
      const double helpers = std::min(threads_, job.width() / tuning::kColumnsPerThread);
      cells_of(job) * helpers > cells ? cpu::sweep(codes_, job, threads_) : small.push_back(&job);
    }
    for_each_part(small.size(), threads_, [&](std::size_t index) { cpu::sweep(codes_, *small[index], 1); });
  }

  bool cross(const Crossing& job, std::vector<Link>& links) override {
    const double cells = static_cast<double>(job.left.size()) *
                         static_cast<double>(job.right.size() + tables_at_once()) * (job.left.back().size + 1) *
                         (job.right.back().size + 1);
    return cpu::cross(codes_, job, threads_for(static_cast<u64>(std::min(cells, 1e18))), links);
  }

 private:
  [[nodiscard]] unsigned threads_for(u64 cells) const {
    return static_cast<unsigned>(std::min<u64>(threads_, 1 + (cells / tuning::kLeastCellsPerThread)));
  }

  void fill_some(std::span<const Pair> pairs, std::span<u32> costs) const {
    if (codes_.metric == Metric::hamming) {
      for (std::size_t at = 0; at < pairs.size(); ++at) costs[at] = count_differences(codes_, pairs[at]);
      return;
    }
    // A vector takes as long as its largest table.
    u64 cells = 0;
    u32 rows = 0;
    u32 columns = 0;
    for (const Pair& pair : pairs) {
      cells += u64{round_up(pair.first.size, 64)} * pair.second.size;
      rows = std::max(rows, pair.first.size);
      columns = std::max(columns, pair.second.size);
    }
    if (cells > tuning::kLeastTablesAtOnce * (rows + tuning::kPairOverhead) * (columns + tuning::kPairOverhead))
      return fill_tables_at_once(codes_, pairs, costs);
    for (std::size_t at = 0; at < pairs.size(); ++at) {
      const auto& [first, second, limit] = pairs[at];
      costs[at] = fill_one_table(codes_.of(first), first.size, codes_.of(second), second.size, codes_.shift(),
                                 codes_.is_indel());
    }
  }

  const Codes& codes_;
  const unsigned threads_;
};

}  // namespace

std::unique_ptr<Comparer> make_comparer(const Codes& codes, unsigned threads) {
  return std::make_unique<CpuComparer>(codes, threads);
}

}  // namespace warpmatch::cpu
