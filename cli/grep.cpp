#include "grep.hpp"

#include <algorithm>

#include "preparation.hpp"

namespace warpmatch::cli {
namespace {

void add_each_line(PatternList& patterns, std::string_view text) {
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find('\n');
    patterns.add(text.substr(0, end));
  }
}

// GNU grep then opens no file, and so prints no count.
bool can_select_nothing(const GrepRequest& request, const PatternList& patterns) {
  const GrepOptions& grep = request.grep;
  if (request.listed == Listed::without) return false;
  if (grep.max_count == 0U) return true;
  if (patterns.size() == 0) return !grep.invert;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    if (!patterns.text(index).empty()) return false;
  }
  return grep.invert && grep.extent == Extent::anywhere;
}

void warn_of_short_patterns(const GrepRequest& request, const PatternList& patterns) {
  const SearchOptions& search = request.search;
  if (search.max_errors == 0 || request.grep.extent != Extent::anywhere) return;
  const auto is_symbol = [&](char byte) { return search.alphabet != Alphabet::utf8 || (byte & 0xC0) != 0x80; };
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    const std::string_view text = patterns.text(index);
    if (!text.empty() && std::ranges::count_if(text, is_symbol) <= search.max_errors)
      return warn("pattern '" + escape(text) + "' is no longer than -k, so it matches everywhere");
  }
}

// A folder's order may differ from machine to machine, and all shards must see the same.
std::vector<std::string> all_paths(PathWalker& walker, const WalkRules& rules) {
  std::vector<std::string> paths;
  while (std::optional<std::string> path = walker.next()) paths.push_back(std::move(*path));
  if (rules.folders == Folders::entered) std::ranges::sort(paths);
  return paths;
}

// What is printed after each file, and the exit status.
class Verdicts {
 public:
  explicit Verdicts(const GrepRequest& request) : request_(request), style_(request.grep.style) {}

  void add(const FileResult& result) {
    if (result.count > 0 && request_.is_quiet) leave(kExitSuccess);
    has_selected_ = has_selected_ || result.count > 0;
    if (result.error != nullptr) {
      has_failed_ = true;
      if (!request_.walk.is_quiet) complain(result.error->what());
      // A damaged file's count would be wrong. To GNU grep a folder is a file without lines.
      if (request_.walk.folders != Folders::refused || !is_directory(std::string(result.path))) return;
    }
    const std::string_view name = result.path == "-" ? style_.label : result.path;
    if (request_.counts)
      print((style_.paths ? spelt(name, paint(":", &GrepColours::separator)) : "") + std::to_string(result.count) +
            "\n");
    if (request_.listed == (result.count > 0 ? Listed::with_a_match : Listed::without)) print(spelt(name, "\n"));
    if (result.is_binary && result.count > 0 && style_.printed != Printed::nothing)
      complain(escape(name) + ": binary file matches");
  }

  [[nodiscard]] int status() const {
    return has_failed_ ? kExitError : has_selected_ ? kExitSuccess : kExitNothingSelected;
  }

 private:
  [[nodiscard]] std::string paint(std::string_view text, std::string GrepColours::* part) const {
    return painted(text, style_.colours ? std::string_view(*style_.colours.*part) : "");
  }
  [[nodiscard]] std::string spelt(std::string_view name, const std::string& after) const {
    return paint(name, &GrepColours::path) + (style_.nul_after_path ? std::string(1, '\0') : after);
  }

  const GrepRequest& request_;
  const GrepStyle& style_;
  bool has_selected_ = false;
  bool has_failed_ = false;
};

}  // namespace

void run_grep(std::span<char*> arguments) {
  GrepRequest request = parse_grep(arguments);
  GrepOptions& options = request.grep;
  PathWalker walker(request.paths, request.walk);
  Verdicts verdicts(request);
  if (options.style.printed != Printed::nothing && options.max_count.value_or(2) > 1)
    request.input.output = output_file();
  Files files{.next_path = [&] { return walker.next(); }, .options = request.input};
  // Whoever gives -z or -I expects NULs, which is all that lines are warned of.
  const bool expects_nuls = options.nul_ends_lines || options.binary_files == BinaryFiles::skipped;
  files.opened = [&](const File& file) {
    if (!expects_nuls || file.format() != InputFormat::lines) report_file(request, file);
  };
  files.finished = [&](const FileResult& result) {
    verdicts.add(result);
    return true;
  };

  std::optional<File> first;
  const bool needs_sample = request.input.format != InputFormat::lines && request.input.format != InputFormat::jsonl;
  std::optional<Sample> sample = needs_sample ? std::nullopt : std::optional(Sample{request.input.format});
  if (request.shard) {
    std::vector<std::string> paths = all_paths(walker, request.walk);
    files.next_path = Files::at(share_of(*request.shard, paths, false).paths).next_path;
    if (!sample) sample = sample_of_all(std::move(paths), request.input);
  }
  if (!sample) sample = open_first(files, first);
  if (!sample) leave(verdicts.status());
  options.format = files.options.format = sample->format;
  PatternList patterns = prepare_search(request, *sample, add_each_line);
  if (can_select_nothing(request, patterns)) leave(verdicts.status());
  warn_of_short_patterns(request, patterns);
  options.search = request.search;
  const Grep grep(std::move(patterns), options);
  if (request.explain) remark(grep.explain());
  grep.run(files, [](std::string_view text) {
    print(text);
    return true;
  });
  report_usage(request, grep.usage());
  leave(verdicts.status());
}

}  // namespace warpmatch::cli
