#include "grep_request.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "help.hpp"
#include "preparation.hpp"

namespace warpmatch::cli {
namespace {

void do_nothing(const Argument& /*value*/) {}

void refuse_regular_expressions(const Argument& /*value*/) {
  throw UsageError("patterns are literal, as with grep -F; for regular expressions use grep or ripgrep");
}

std::vector<Option> selection_options(GrepRequest& request) {
  GrepOptions& grep = request.grep;
  return {
      {0, "no-ignore-case", "", "undo an earlier -i", sets(request.search.ignore_case, false)},
      {'v', "invert-match", "", "select the lines that do not match", sets(grep.invert)},
      {'w', "word-regexp", "", "match only with no letter, digit or _ just outside", sets(request.whole_words)},
      {'x', "line-regexp", "", "match only whole lines", sets(request.whole_lines)},
      {'m', "max-count", "N", "stop reading a file after N selected lines",
       [&](const Argument& value) {
         const std::string text = value.text();
         const bool is_negative = text.starts_with('-') && text.size() > 1 &&
                                  text.find_first_not_of("0123456789", 1) == std::string::npos && text != "-0";
         grep.max_count = is_negative ? std::nullopt : std::optional(value.count());
       }},
      {'F', "fixed-strings", "", "patterns are literal, as they always are", do_nothing},
      // As in `find`. It would otherwise be short for --patterns-as.
      {0, "pattern", "PATTERN", "", [&](const Argument& value) { request.patterns.push_back({value.text(), false}); }},
      {'y', nullptr, "", "", sets(request.search.ignore_case)},
      {'E', "extended-regexp", "", "", refuse_regular_expressions},
      {'G', "basic-regexp", "", "", refuse_regular_expressions},
      {'P', "perl-regexp", "", "", refuse_regular_expressions}};
}

OptionGroup reading_options(GrepRequest& request) {
  using enum InputFormat;
  using enum BinaryFiles;
  GrepOptions& grep = request.grep;
  return {"Input",
          {{0, "input", "FORMAT", "lines (default); or fasta, fastq, jsonl or auto, to select whole records",
            chooses(request.format,
                    {{"auto", automatic}, {"lines", lines}, {"fasta", fasta}, {"fastq", fastq}, {"jsonl", jsonl}})},
           field_option(request),
           shard_option(request),
           {'z', "null-data", "", "a NUL ends each line", sets(grep.nul_ends_lines)},
           {'a', "text", "", "take binary files for text", sets(grep.binary_files, as_text)},
           {0, "binary-files", "TYPE", "binary (default), text, or without-match, which -I is short for",
            chooses(grep.binary_files, {{"binary", unprinted}, {"text", as_text}, {"without-match", skipped}})},
           {'I', nullptr, "", "", sets(grep.binary_files, skipped)},
           {'U', "binary", "", "", do_nothing},
           {0, "strict", "", "as GNU grep: decode nothing, and keep CRs and blank patterns", sets(request.is_strict)}}};
}

OptionGroup folder_options(WalkRules& walk) {
  const auto follow = [&](const Argument&) {
    walk.folders = Folders::entered;
    walk.follows_links = true;
  };
  const auto exclude_from = [&](const Argument& value) {
    PatternList globs;
    globs.add_file(value.text(), {.format = PatternFormat::lines});
    for (std::size_t index = 0; index < globs.size(); ++index)
      walk.files.push_back({std::string(globs.text(index)), false});
  };
  const auto exclude_folder = [&](const Argument& value) {
    const std::string glob = value.text();
    walk.skipped_folders.push_back({glob.substr(0, glob.find_last_not_of('/') + 1), false});
  };
  return {
      "Folders",
      {{'r', "recursive", "", "search in folders; without FILE, in the working one",
        sets(walk.folders, Folders::entered)},
       {'R', "dereference-recursive", "", "likewise, and follow all symbolic links", follow},
       {'d', "directories", "ACTION", "read (default, which is an error), recurse or skip",
        chooses(walk.folders, {{"read", Folders::refused}, {"recurse", Folders::entered}, {"skip", Folders::skipped}})},
       {'D', "devices", "ACTION", "read (default) or skip the devices, pipes and sockets that are named",
        chooses(walk.skips_devices, {{"read", false}, {"skip", true}})},
       {0, "include", "GLOB", "search only files whose names match",
        [&](const Argument& value) { walk.files.push_back({value.text(), true}); }},
       {0, "exclude", "GLOB", "skip files whose names match",
        [&](const Argument& value) { walk.files.push_back({value.text(), false}); }},
       {0, "exclude-from", "FILE", "skip files whose names match a line of FILE", exclude_from},
       {0, "exclude-dir", "GLOB", "skip folders whose names match", exclude_folder}}};
}

std::vector<Option> printing_options(GrepRequest& request) {
  GrepStyle& style = request.grep.style;
  return {{'c', "count", "", "print only each file's number of selected lines", sets(request.counts)},
          {'l', "files-with-matches", "", "print only the names of files with a selected line",
           sets(request.listed, Listed::with_a_match)},
          {'L', "files-without-match", "", "print only the names of the others", sets(request.listed, Listed::without)},
          {'q', "quiet", "", "print nothing, and stop at the first selected line", sets(request.is_quiet)},
          {0, "silent", "", "", sets(request.is_quiet)},
          {'s', "no-messages", "", "say nothing of files that cannot be read", sets(request.walk.is_quiet)},
          {'o', "only-matching", "", "print only the matches, one a line", sets(style.printed, Printed::matches)},
          {'n', "line-number", "", "print line numbers", sets(style.line_numbers)},
          {'b', "byte-offset", "", "print byte offsets", sets(style.byte_offsets)},
          {'H', "with-filename", "", "print file names (default with several files)", sets(request.shows_paths, true)},
          {'h', "no-filename", "", "print no file names", sets(request.shows_paths, false)},
          {'Z', "null", "", "print a NUL after each file name", sets(style.nul_after_path)},
          {0, "label", "NAME", "call standard input NAME", [&](const Argument& value) { style.label = value.text(); }},
          {0, "line-buffered", "", "print lines as they are found, as is always done", do_nothing}};
}

OptionGroup context_options(GrepRequest& request) {
  GrepStyle& style = request.grep.style;
  const auto counts_into = [](std::optional<std::uint64_t>& lines) {
    return [&lines](const Argument& value) { lines = value.count(); };
  };
  return {"Context",
          {{'A', "after-context", "N", "print N lines after each selected one", counts_into(style.after)},
           {'B', "before-context", "N", "print N lines before it", counts_into(style.before)},
           {'C', "context", "N", "print N lines before and after it", counts_into(request.context)},
           {Option::kDigits, nullptr, "", "the same as -C NUM", counts_into(request.context)},
           {0, "group-separator", "TEXT", "print TEXT between groups (default --)",
            [&](const Argument& value) { style.group_separator = value.text(); }},
           {0, "no-group-separator", "", "print nothing between groups", sets(style.group_separator, std::nullopt)}}};
}

GrepColours colours_from_environment() {
  constexpr std::array<std::pair<std::string_view, std::string GrepColours::*>, 8> kParts{
      {{"mt=", &GrepColours::match},
       {"mt=", &GrepColours::context_match},
       {"ms=", &GrepColours::match},
       {"mc=", &GrepColours::context_match},
       {"fn=", &GrepColours::path},
       {"ln=", &GrepColours::line_number},
       {"bn=", &GrepColours::byte_offset},
       {"se=", &GrepColours::separator}}};
  GrepColours colours;
  const char* variable = std::getenv("GREP_COLORS");
  for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
    const std::string_view setting = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(rest.size(), setting.size() + 1));
    for (const auto& [name, part] : kParts) {
      if (setting.starts_with(name) && setting.find_first_not_of("0123456789;", name.size()) == std::string_view::npos)
        colours.*part = setting.substr(name.size());
    }
  }
  return colours;
}

// These are read as lines, as GNU grep does, but that is seldom meant.
void warn_of_formats(const GrepRequest& request) {
  const PatternFileOptions& files = request.pattern_files;
  for (const auto& [path, is_file] : request.patterns) {
    if (is_file && files.format == PatternFormat::automatic && files.column.empty() &&
        has_extension(path, {".csv", ".tsv"}))
      warn("each line of " + escape(path) +
           " is a pattern; give --patterns-as table for one column, or --patterns-as lines");
  }
  const std::string& path = request.paths.front();
  if (request.search.max_errors > 0 && !request.format &&
      has_extension(path, {".fq", ".fastq", ".fa", ".fasta", ".fna"}))
    warn(escape(path) + " is read as lines; give --input auto to select whole records, on both strands");
}

void settle_output(GrepRequest& request) {
  GrepOptions& grep = request.grep;
  GrepStyle& style = grep.style;
  if (request.is_quiet) request.listed = Listed::no_files;
  if (request.is_quiet || request.listed != Listed::no_files) {
    request.counts = false;
    grep.max_count = std::min<std::uint64_t>(grep.max_count.value_or(1), 1);
    style.printed = Printed::nothing;
  }
  if (request.counts) style.printed = Printed::nothing;
  if (!style.before) style.before = request.context;
  if (!style.after) style.after = request.context;
  style.paths = request.shows_paths.value_or(
      request.paths.size() > 1 || (request.walk.folders == Folders::entered && is_directory(request.paths.front())));
  if (shows_colour(request.colour)) style.colours = colours_from_environment();
}

}  // namespace

Command grep_command(GrepRequest& request) {
  return {"grep",
          "print the lines that match, as grep -F does, with errors allowed",
          kSearchOperands,
          "Prints the lines that hold a literal pattern, as grep -F does, or with -k come within k errors of one.\n"
          "There are no regular expressions: -E, -G and -P are refused.\n"
          "gzip, zstd and UTF-16 files are read as their text. No FILE, or -, is standard input.\n"
          "The exit status is 0 if a line is selected, 1 if none is, and 2 after an error.",
          {"warpmatch grep -k 2 comfortable book.txt", "warpmatch grep -rniw -f terms.txt --include '*.log.gz' logs",
           "warpmatch grep -vxf seen.txt all.txt", "warpmatch grep -v -k 2 --input fastq -f adapters.txt reads.fq.gz",
           "warpmatch grep -v --field text -f test_set.txt corpus.jsonl.zst"},
          {pattern_options(request, "regexp", "of -f: lines (default), fasta, table, hex or snort"),
           {"What is selected", joined(matching_options(request), selection_options(request))},
           reading_options(request),
           folder_options(request.walk),
           {"Output", joined(printing_options(request), joined(colour_options(request), reporting_options(request)))},
           context_options(request),
           resource_options(request),
           help_options(0, [&] { return grep_command(request); })}};
}

GrepRequest parse_grep(std::span<char*> arguments) {
  GrepRequest request;
  std::vector<std::string> operands = parse_options(arguments, grep_command(request));
  request.walk.is_working_folder =
      request.walk.folders == Folders::entered && operands.size() == (request.patterns.empty() ? 1 : 0);
  request.input.format = request.format.value_or(InputFormat::automatic);
  take_operands(request, std::move(operands), request.walk.is_working_folder ? "." : "-");

  GrepOptions& grep = request.grep;
  if (!request.format && !request.input.field) request.input.format = InputFormat::lines;
  grep.extent = request.whole_lines ? Extent::record : request.whole_words ? Extent::word : Extent::anywhere;
  grep.keeps_cr = request.input.verbatim = request.pattern_files.verbatim = request.is_strict;
  grep.may_map_files = true;
  PatternFileOptions& files = request.pattern_files;
  if (!request.is_strict && !request.whole_lines) warn_of_formats(request);
  if (files.format == PatternFormat::automatic && files.column.empty()) files.format = PatternFormat::lines;
  files.blank_lines = request.whole_lines ? BlankLines::kept : BlankLines::warned_of;
  settle_output(request);
  return request;
}

}  // namespace warpmatch::cli
