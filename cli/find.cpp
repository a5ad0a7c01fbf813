#include "find.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "preparation.hpp"
#include "progress.hpp"
#include "results.hpp"

namespace warpmatch::cli {
namespace {

void warn_of_line_ends(const PatternList& patterns) {
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    if (patterns.text(index).find('\n') == std::string_view::npos) continue;
    return warn("the text is read as lines, so patterns with a line end, such as '" + escape(patterns.name(index)) +
                "', cannot match; give --input raw");
  }
}

Searcher make_searcher(FindRequest& request, Sample sample) {
  const bool needs_dna =
      !request.search.pam.empty() || request.search.strand == Strands::reverse || request.format == RowFormat::sam;
  if (sample.is_empty && needs_dna) sample.alphabet = Alphabet::dna;
  PatternList patterns =
      prepare_search(request, sample, [](PatternList& list, std::string_view text) { list.add(text); });
  const Searcher searcher(std::move(patterns), request.search);
  for (const std::string& warning : searcher.warnings()) warn(warning);
  if (request.explain) remark(searcher.explain());
  return searcher;
}

}  // namespace

void run_find(std::span<char*> arguments) {
  FindRequest request = parse_find(arguments);
  if (request.wanted == Wanted::rows) request.input.output = output_file();
  int status = kExitSuccess;
  std::optional<Sample> sample;
  Share share;
  if (request.shard) {
    share = share_of(*request.shard, request.paths, true);
    sample = sample_of_all(std::exchange(request.paths, share.paths), request.input);
    for (ByteRange& range : share.ranges) range.counts_earlier_lines = request.wanted == Wanted::rows;
  }
  std::optional<ProgressBar> bar;
  if (request.progress && can_show_status()) bar.emplace(request.paths);

  Files files = Files::at(request.paths, request.input);
  if (request.shard) files.range_of = [&](std::uint64_t file) { return share.ranges[file]; };
  bool is_open = false;
  files.finished = [&](const FileResult& result) {
    if (bar) bar->end_file();
    const bool was_counted = std::exchange(is_open, false) && request.wanted != Wanted::rows;
    if (result.error == nullptr) return true;
    complain(result.error->what() + std::string(was_counted ? "; none of its hits are counted" : ""));
    status = kExitError;
    return true;
  };
  std::optional<File> first;
  if (!sample) sample = open_first(files, first);
  if (!sample) leave(status);
  const Searcher searcher = make_searcher(request, *sample);
  // Only hex, rules and the command line need the check: a table warns as it is read, and the rest hold no line end.
  bool may_miss_line_ends =
      searcher.patterns().is_binary() || !std::ranges::all_of(request.patterns, &SearchRequest::PatternSource::is_file);
  files.opened = [&](const File& file) {
    is_open = true;
    report_file(request, file);
    if (file.format() == InputFormat::lines && !file.empty() && std::exchange(may_miss_line_ends, false))
      warn_of_line_ends(searcher.patterns());
  };

  Observer observer;
  if (bar) observer.progress = [&bar = *bar](auto done, auto total) { bar.update(done, total); };
  print_results(request, searcher, files, observer);
  report_usage(request, searcher.usage());
  leave(status);
}

}  // namespace warpmatch::cli
