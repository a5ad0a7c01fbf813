#include "find.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "find_request.hpp"
#include "progress.hpp"
#include "results.hpp"
#include "terminal.hpp"

namespace warpmatch::cli {
namespace {

bool holds_sequences(InputFormat format) { return format == InputFormat::fasta || format == InputFormat::fastq; }

std::string_view name_of(InputFormat format) {
  if (holds_sequences(format)) return format == InputFormat::fasta ? "fasta" : "fastq";
  if (format == InputFormat::pcap) return "pcap";
  return format == InputFormat::raw ? "raw" : "lines";
}

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  if (path.ends_with(".gz")) path.remove_suffix(3);
  return std::ranges::any_of(extensions, [&](std::string_view extension) { return path.ends_with(extension); });
}

// For a file that `auto` has taken for lines.
void warn_if_misnamed(const std::string& path) {
  if (has_extension(path, {".fa", ".fasta", ".fna"}))
    complain(fmt::format("warning: {} is not FASTA, so each line is searched alone; does it lack its '>' header?",
                         escape(path)));
  if (has_extension(path, {".pcap", ".pcapng"}))
    complain(fmt::format("warning: {} does not begin as a capture does, so it is searched as lines", escape(path)));
}

void warn_of_line_ends(const PatternList& patterns) {
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    if (patterns.text(index).find('\n') == std::string_view::npos) continue;
    complain(fmt::format(
        "warning: the text is read as lines, so patterns with a line end, such as '{}', cannot match; give --input raw",
        escape(patterns.name(index))));
    return;
  }
}

// Opens the files in turn. One that cannot be read is reported, and the others are still searched.
class Files {
 public:
  explicit Files(const FindRequest& request) : request_(request), paths_(request.files) {}

  // An empty file is passed over, so that it does not choose the alphabet for the others.
  std::optional<File> next() {
    std::optional<File> file;
    for (; (!file || file->empty()) && !paths_.empty(); paths_ = paths_.subspan(1)) {
      attempt([&] { file = open(paths_.front()); });
    }
    return file;
  }

  template <class Step>
  void attempt(Step step, std::string_view consequence = "") {
    try {
      step();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) throw;
      complain(error.what() + std::string(consequence));
      status_ = kExitError;
    }
  }

  // Of the file that `next` returned.
  [[nodiscard]] std::size_t index() const { return request_.files.size() - paths_.size() - 1; }
  [[nodiscard]] int status() const { return status_; }

 private:
  File open(const std::string& path) {
    if (request_.wanted == Wanted::rows && is_output_file(path))
      throw Error(ErrorKind::input, escape(path) + ": this file is also the output");
    File file(path, request_.input);
    if (request_.explain) remark(fmt::format("input: {} as {}\n", escape(path), name_of(file.format())));
    if (request_.input == InputFormat::automatic && file.format() == InputFormat::lines && !file.empty())
      warn_if_misnamed(path);
    if (request_.alphabet || file.empty()) return file;
    const bool is_dna = file.alphabet() == Alphabet::dna;
    if (!first_is_dna_) first_is_dna_ = is_dna;
    if (is_dna && first_is_dna_ != true) {
      complain(fmt::format(
          "warning: {} looks like DNA, but the first file did not; give --alphabet dna to search both strands",
          escape(path)));
    }
    return file;
  }

  const FindRequest& request_;
  std::span<const std::string> paths_;
  std::optional<bool> first_is_dna_;
  int status_ = kExitSuccess;
};

// 0 if it cannot be told.
std::uint64_t expected_text(std::span<const std::string> paths) {
  constexpr std::uint64_t kUsualCompression = 4;
  std::uint64_t total = 1;
  for (const std::string& path : paths) {
    const std::optional<std::uint64_t> size = stored_size(path);
    if (!size) return 0;
    total += *size * (path.ends_with("gz") ? kUsualCompression : 1);
  }
  return total;
}

Searcher make_searcher(const FindRequest& request, const File& first) {
  SearchOptions options = request.search;
  options.resources.expected_text = expected_text(request.files);
  const bool needs_dna =
      !options.pam.empty() || options.strands == Strands::reverse || request.format == RowFormat::sam;
  options.alphabet = request.alphabet.value_or(first.empty() && needs_dna ? Alphabet::dna : first.alphabet());
  const PatternFileOptions file_options{.format = request.pattern_format,
                                        .text_is_sequences = holds_sequences(first.format()),
                                        .alphabet = options.alphabet};
  PatternList patterns;
  for (const auto& [text, is_file] : request.patterns)
    is_file ? patterns.add_file(text, file_options) : patterns.add(text);
  if (!request.alphabet) {
    if (options.alphabet == Alphabet::utf8 && patterns.is_binary()) options.alphabet = Alphabet::bytes;
    if (options.alphabet == Alphabet::utf8 && !patterns.is_utf8()) {
      options.alphabet = Alphabet::bytes;
      if (options.ignore_case || options.max_errors > 0)
        complain(
            "warning: a pattern is not UTF-8, so errors count bytes and -i folds only ASCII, as with --alphabet bytes");
    }
    if (holds_sequences(first.format())) options.ignore_case = true;
  }
  return Searcher(std::move(patterns), options);
}

void report_usage(const FindRequest& request, const Usage& usage) {
  if (request.explain && !usage.gpu_decision.empty()) remark("gpu: " + usage.gpu_decision + "\n");
  for (const auto& [name, bytes, seconds, too_repetitive] : usage.devices) {
    if (request.explain && too_repetitive > 0)
      remark(fmt::format("filter: on {}, {} bytes had too many candidates, and were scanned instead\n", name,
                         too_repetitive));
    if (request.stats)
      remark(fmt::format("{}: {} bytes in {:.6f} s, {:.3f} GB/s\n", name, bytes, seconds,
                         static_cast<double>(bytes) / seconds / 1e9));
  }
}

}  // namespace

void run_find(std::span<char*> arguments) {
  const FindRequest request = parse_find(arguments);
  Files files(request);
  std::optional<File> file = files.next();
  if (!file) leave(files.status());
  const Searcher searcher = make_searcher(request, *file);
  for (const std::string& warning : searcher.warnings()) complain("warning: " + warning);
  if (request.explain) remark(searcher.explain());

  Results results(request, searcher);
  std::optional<ProgressBar> bar;
  Observer observer;
  if (request.progress && can_show_status()) {
    observer.progress = [&bar = bar.emplace(request.files)](auto done, auto total) { bar.update(done, total); };
  }
  for (bool may_miss_line_ends = searcher.patterns().is_binary(); file; file = files.next()) {
    if (bar) bar->begin_file(files.index());
    if (file->format() == InputFormat::lines && !file->empty() && std::exchange(may_miss_line_ends, false))
      warn_of_line_ends(searcher.patterns());
    files.attempt([&] { results.add(*file, observer); },
                  request.wanted == Wanted::rows ? "" : "; none of its hits are counted");
  }
  results.finish();
  if (request.explain || request.stats) report_usage(request, searcher.usage());
  leave(files.status());
}

}  // namespace warpmatch::cli
