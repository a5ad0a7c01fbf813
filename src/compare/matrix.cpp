// The distances of all pairs, a batch of rows at a time.
#include <algorithm>

#include "compare/all_pairs.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch {
namespace compare {
namespace {

u64 cells_of(const Comparison& comparison) { return u64{comparison.left().size()} * comparison.right().size(); }

void check_equal_sizes(const Comparison& comparison) {
  const Segment& left = comparison.left().front();
  const Segment& right = comparison.right().front();
  for (const Segment& other : comparison.right()) check_hamming(left, other);
  for (const Segment& other : comparison.left()) check_hamming(other, right);
}

void fill_matrix(Comparison& comparison, MatrixMemory out) {
  if (out.size != cells_of(comparison))
    fail(ErrorKind::request, "the matrix has {} costs, but room for {} is given", cells_of(comparison), out.size);
  if (out.size == 0) return comparison.finish();
  if (comparison.codes().metric == Metric::hamming) check_equal_sizes(comparison);
  const auto total = static_cast<u32>(comparison.left().size());
  const u64 row_size = comparison.right().size();
  AllPairs all_pairs(comparison, {comparison.codes().metric, comparison.limit()}, Partners::all, true);
  std::size_t batch = all_pairs.prepare();
  // Listed pairs are put in their places on the host.
  const bool is_staged = out.is_on_gpu && all_pairs.has_listed_pairs({0, total});
  if (!out.is_on_gpu || is_staged) batch = std::clamp<std::size_t>(tuning::kMatrixCostsPerBatch / row_size, 1, batch);
  if (is_staged) batch = std::clamp<std::size_t>(comparison.budget.limit() / 2 / sizeof(u32) / row_size, 1, batch);
  HugeVector<u32> staged(is_staged ? std::min<std::size_t>(batch, total) * row_size : 0);

  std::vector<Link> none;
  for (u32 done = 0; done < total;) {
    const Rows rows{done, static_cast<u32>(std::min<std::size_t>(batch, total - done))};
    u32* const target = out.costs + (done * row_size);
    u32* const costs = is_staged ? staged.data() : target;
    all_pairs.cross(rows,
                    {.left = {},
                     .right = {},
                     .limits = {},
                     .matrix = costs,
                     .is_matrix_on_gpu = out.is_on_gpu && !is_staged,
                     .row_size = row_size},
                    none);
    all_pairs.list(rows, [&](std::span<const Link> links) {
      for (const Link& link : links) costs[((link.left - done) * row_size) + link.right] = link.cost;
      return true;
    });
    if (is_staged) comparison.copy_to_gpu(target, {costs, rows.count * row_size});
    comparison.report_progress(done += rows.count);
  }
  comparison.finish();
}

}  // namespace
}  // namespace compare

void distance_matrix(const Strings& left, const Strings& right, MatrixMemory out, const CompareOptions& options) {
  compare::Comparison comparison(left, &right, options, out);
  compare::fill_matrix(comparison, out);
}

std::vector<std::uint32_t> distance_matrix(const Strings& left, const Strings& right, const CompareOptions& options) {
  compare::Comparison comparison(left, &right, options);
  const u64 cells = compare::cells_of(comparison);
  comparison.budget.require(std::min(cells, ~u64{0} / sizeof(u32)) * sizeof(u32), "this matrix");
  std::vector<std::uint32_t> costs(cells);
  compare::fill_matrix(comparison, {costs.data(), cells});
  return costs;
}

}  // namespace warpmatch
