// The public functions of alignments.
#include "warpmatch/align.hpp"

#include "align/trace.hpp"

namespace warpmatch {
namespace {

std::vector<Alignment> best_alignments(alignment::Job& job, alignment::Targets& targets) {
  if (job.options.top == 0) fail(ErrorKind::request, "no target would be kept; give --top of at least 1");
  job.begin();
  alignment::Ranking ranking(job, targets);
  scan(job, targets, job.options.top, [&](const alignment::Row& row) { ranking.take(row); });
  if (job.options.progress) job.options.progress(1);
  std::vector<Alignment> alignments = trace(job, targets, ranking.finish());
  job.finish();
  return alignments;
}

}  // namespace

std::vector<Alignment> align(const Strings& queries, const Strings& targets, const AlignOptions& options) {
  alignment::Job job(queries, options);
  return best_alignments(job, *targets_in(targets, job));
}

std::vector<Alignment> align_file(const Strings& queries, const std::string& targets_path, const AlignOptions& options,
                                  const RecordFileOptions& file) {
  alignment::Job job(queries, options);
  return best_alignments(job, *targets_in_file(targets_path, file, job));
}

std::vector<std::int64_t> alignment_scores(const Strings& queries, const Strings& targets,
                                           const AlignOptions& options) {
  alignment::Job job(queries, options);
  const std::unique_ptr<alignment::Targets> list = targets_in(targets, job);
  const u64 width = list->count();
  const u64 size = job.queries.size() * width;
  job.budget.require(std::min<u64>(size, UINT64_MAX / sizeof(i64)) * sizeof(i64), "these scores");
  job.begin();
  std::vector<std::int64_t> scores(size, INT64_MIN);
  scan(job, *list, 0, [&](const alignment::Row& row) {
    std::int64_t* const out = scores.data() + (row.query.index * width) + row.block.first;
    row.for_each(INT64_MIN, [&](const Segment& segment, const affine::Cell& end) {
      out[segment.index] = std::max<std::int64_t>(out[segment.index], end.score);
    });
  });
  job.finish();
  return scores;
}

}  // namespace warpmatch
