#include "align.hpp"

#include "pair_rows.hpp"
#include "preparation.hpp"
#include "progress.hpp"

namespace warpmatch::cli {

void run_align(std::span<char*> arguments) {
  AlignRequest request = parse_align(arguments);
  AlignOptions& options = request.align;
  CompareSummary summary;
  ProgressBar bar({});
  options.resources = request.search.resources;
  options.overrides = request.search.overrides;
  options.warn = warn;
  if (request.matrix) options.matrix = load_matrix(*request.matrix);
  if (request.explain || request.stats) options.summary = &summary;
  if (request.progress && can_show_status())
    options.progress = [&](double share) {
      share < 1 ? bar.show_share(share) : bar.show_step("tracing the best alignments");
    };

  const RecordList queries = read_list(request, 0);
  const std::vector<Alignment> alignments =
      align_file(queries.column(), request.paths[1], options, options_for_file(request, 1));
  if (request.header) print("query\ttarget\tscore\tquery_start\tquery_end\ttarget_start\ttarget_end\tcigar\n");
  print_alignments(queries, alignments);
  if (request.explain) remark(summary.explanation);
  report_usage(request, summary.usage);
  leave(kExitSuccess);
}

}  // namespace warpmatch::cli
