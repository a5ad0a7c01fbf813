// The public Grep: a pipeline whose chunks are whole records, and whose workers are sieves.
#include "warpmatch/grep.hpp"

#include "grep/duplicates.hpp"
#include "grep/grep_output.hpp"
#include "grep/sieve.hpp"
#include "io/record_source.hpp"
#include "search/query.hpp"

namespace warpmatch {
namespace {

SearchOptions for_selecting(const GrepOptions& options) {
  SearchOptions search = options.search;
  if (!search.pam.empty() || search.window.from || search.window.to)
    fail(ErrorKind::request, "a Grep takes no PAM and no window");
  search.report = Report::ends;
  return search;
}

// A GPU or an engine that is asked for does the work.
std::optional<grep::RecordSet> take_as_set(PatternList& patterns, const GrepOptions& options) {
  if (options.search.overrides.engine != "auto" || !gpu::DeviceChoice(options.search.resources).ordinals.empty() ||
      !grep::RecordSet::can_stand_in(patterns, options))
    return std::nullopt;
  return grep::RecordSet(std::exchange(patterns, {}), options.search);
}

}  // namespace

class Grep::Impl {
 public:
  Impl(std::optional<grep::RecordSet> set, PatternList patterns, const GrepOptions& options)
      : query(grep::without_duplicates(std::move(patterns)), for_selecting(options), ShortPatterns::kept),
        rules(options, query.plan, std::move(set)) {}

  [[nodiscard]] std::unique_ptr<ChunkSource> source_of(File& file) const {
    const GrepOptions& options = rules.options;
    io::Input& input = io::Input::of(file);
    if (input.format != options.format)
      fail(ErrorKind::request, "{} is not open in the format that the Grep reads", input.file->name());
    // Alignments rely on text that stays as it is, and a mapped file may change.
    return io::read_whole_records(
        input, {.budget = query.plan.budget,
                .line_end = grep::line_end_of(options),
                .counts_lines = rules.prints && options.style.line_numbers,
                .detects_binary = options.binary_files != BinaryFiles::as_text && !options.nul_ends_lines,
                .may_map = options.may_map_files && options.search.max_errors == 0});
  }

  PreparedQuery query;
  const grep::Rules rules;
};

Grep::Grep(PatternList patterns, const GrepOptions& options) {
  const InputFormat format = options.format;
  if (format == InputFormat::automatic || format == InputFormat::raw || format == InputFormat::pcap)
    fail(ErrorKind::request, "grep reads lines, FASTA, FASTQ or JSON Lines");
  if (format != InputFormat::lines && options.nul_ends_lines)
    fail(ErrorKind::request, "a NUL can end only lines, not the records of FASTA, FASTQ or JSON Lines");
  std::optional<grep::RecordSet> set = take_as_set(patterns, options);
  impl_ = std::make_shared<Impl>(std::move(set), std::move(patterns), options);
}

std::uint64_t Grep::run(const Files& files, const std::function<bool(std::string_view)>& sink) const {
  if (files.range_of) fail(ErrorKind::request, "a Grep takes whole files, not ranges");
  PreparedQuery& query = impl_->query;
  FileOptions options = files.options;
  if (options.format == InputFormat::automatic) options.format = impl_->rules.options.format;
  Readings readings(files, std::move(options), [this](File& file, std::uint64_t) { return impl_->source_of(file); });
  grep::GrepOutput output(impl_->rules, query.plan.budget, sink);
  const auto work = [this](Pipeline& pipeline, unsigned index) { grep::Sieve(pipeline, index, impl_->rules).run(); };
  query.run({query.plan, query.sizes, query.gpus, readings, output, {}, work});
  return output.count();
}

std::string Grep::explain() const {
  const std::optional<grep::RecordSet>& set = impl_->rules.set;
  return (set ? set->explain() : "") + impl_->query.explain();
}
Usage Grep::usage() const { return impl_->query.usage(); }

}  // namespace warpmatch
