#include "preparation.hpp"

#include <algorithm>
#include <array>

namespace warpmatch::cli {
namespace {

// The first file chooses for all, so one of another kind may have other hits than it would alone.
void warn_of_other_kind(const SearchRequest& request, const File& file) {
  const bool is_dna = file.alphabet() == Alphabet::dna;
  if (is_dna != (request.search.alphabet == Alphabet::dna)) {
    warn(escape(file.path()) +
         (is_dna ? " looks like DNA, but the first file did not; give --alphabet dna to search both strands"
                 : " does not look like DNA, but is searched as DNA, as the first file is; search it apart"));
  } else if (const std::optional<bool> ignores = request.guesses_to_ignore_case;
             ignores && *ignores != is_of_sequences(file.format())) {
    warn(escape(file.path()) + (*ignores ? " is searched in either case" : " is searched in its own case") +
         ", as the first file is; give -i, or search it apart");
  }
}

// 0 if it cannot be told.
std::uint64_t expected_text(std::span<const std::string> paths) {
  constexpr std::uint64_t kUsualCompression = 4;
  std::uint64_t total = 1;
  for (const std::string& path : paths) {
    const std::optional<std::uint64_t> size = stored_size(path);
    if (!size || is_directory(path)) return 0;
    total += *size * (path.ends_with("gz") || path.ends_with(".zst") ? kUsualCompression : 1);
  }
  return total;
}

}  // namespace

std::optional<Sample> open_first(Files& files, std::optional<File>& first) {
  std::optional<Sample> sample;
  while (const std::optional<std::string> path = files.next_path()) {
    try {
      const File& file = first.emplace(*path, files.options);
      sample = {file.format(), file.alphabet(), file.empty()};
      if (!file.empty()) {
        files.first = &*first;
        break;
      }
      files.finished({.path = *path});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::input) throw;
      files.finished({.path = *path, .error = &error});
    }
  }
  return sample;
}

Sample sample_of_all(std::vector<std::string> paths, const FileOptions& options) {
  Files files = Files::at(std::move(paths), options);
  files.finished = [](const FileResult&) { return true; };
  std::optional<File> first;
  return open_first(files, first).value_or(Sample{.is_empty = true});
}

PatternList prepare_search(SearchRequest& request, const Sample& sample,
                           const std::function<void(PatternList&, std::string_view)>& add) {
  SearchOptions& options = request.search;
  const bool holds_sequences = is_of_sequences(sample.format);
  if (options.max_errors > 0 || holds_sequences || request.alphabet)
    options.resources.expected_text = expected_text(request.paths);
  options.alphabet = request.pattern_files.alphabet = request.alphabet.value_or(sample.alphabet);
  request.pattern_files.text_is_sequences = holds_sequences;
  request.pattern_files.warn = warn;
  PatternList patterns;
  for (const auto& [text, is_file] : request.patterns) {
    if (is_file && has_extension(text, {".jsonl", ".ndjson"}) && request.input.format == InputFormat::jsonl)
      warn("each line of " + escape(text) + " is a pattern, JSON and all; take one field with `jq -r .text`");
    is_file ? patterns.add_file(text, request.pattern_files) : add(patterns, text);
  }
  if (request.alphabet) return patterns;

  if (options.alphabet == Alphabet::utf8 && patterns.is_binary()) options.alphabet = Alphabet::bytes;
  if (options.alphabet == Alphabet::utf8 && !patterns.is_utf8()) {
    options.alphabet = Alphabet::bytes;
    if (options.ignore_case || options.max_errors > 0)
      warn("a pattern is not UTF-8, so errors count bytes and -i folds only ASCII, as with --alphabet bytes");
  }
  if (!options.ignore_case) request.guesses_to_ignore_case = options.ignore_case = holds_sequences;
  return patterns;
}

bool is_of_sequences(InputFormat format) { return format == InputFormat::fasta || format == InputFormat::fastq; }

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  if (path.ends_with(".gz") || path.ends_with(".zst")) path = path.substr(0, path.rfind('.'));
  return std::ranges::any_of(extensions, [&](std::string_view extension) { return path.ends_with(extension); });
}

void warn(std::string_view message) { complain("warning: " + std::string(message)); }

const char* name_of(InputFormat format) {
  constexpr std::array kFormats{"auto", "lines", "raw", "fasta", "fastq", "pcap", "jsonl"};
  return kFormats.at(static_cast<std::size_t>(format));
}

void report_file(const SearchRequest& request, const File& file) {
  if (request.explain) remark("input: " + escape(file.path()) + " as " + name_of(file.format()) + "\n");
  for (const std::string& warning : file.warnings()) warn(warning);
  if (!request.alphabet && !file.empty()) warn_of_other_kind(request, file);
}

void report_usage(const SearchRequest& request, const Usage& usage) {
  if (request.explain && !usage.gpu_decision.empty()) remark("gpu: " + usage.gpu_decision + "\n");
  for (const Usage::Device& device : usage.devices) {
    if (request.explain && device.bytes_too_repetitive > 0)
      remark("filter: on " + device.name + ", " + std::to_string(device.bytes_too_repetitive) +
             " bytes had too many candidates, and were scanned instead\n");
    if (request.stats)
      remark(device.name + ": " + std::to_string(device.bytes) + " bytes in " + decimal(device.seconds, 6) + " s, " +
             decimal(static_cast<double>(device.bytes) / device.seconds / 1e9, 3) + " GB/s\n");
  }
}

}  // namespace warpmatch::cli
