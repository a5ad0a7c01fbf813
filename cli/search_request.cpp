#include "search_request.hpp"

#include <algorithm>

namespace warpmatch::cli {

OptionGroup pattern_options(SearchRequest& request, const char* long_name, std::string_view formats_help) {
  using enum PatternFormat;
  const auto column = [&](const Argument& value) {
    request.pattern_files.column = value.text();
    if (value.text().empty()) value.refuse("a heading");
  };
  return {"Patterns",
          {{'e', long_name, "PATTERN", "a pattern; may be repeated",
            [&](const Argument& value) { request.patterns.push_back({value.text(), false}); }},
           {'f', "file", "FILE", "a file of patterns; may be repeated",
            [&](const Argument& value) { request.patterns.push_back({value.text(), true}); }},
           {0, "patterns-as", "FORMAT", formats_help,
            chooses(request.pattern_files.format, {{"auto", automatic},
                                                   {"lines", lines},
                                                   {"fasta", fasta},
                                                   {"table", table},
                                                   {"hex", hex},
                                                   {"snort", snort}})},
           {0, "column", "NAME", "the heading of the patterns in a CSV or TSV file",
            only_one(column, "a run can take only one --column")}}};
}

Option alphabet_option(SearchRequest& request) {
  using enum Alphabet;
  return {0, "alphabet", "NAME", "auto (default: told from the first file), bytes, utf8 or dna",
          chooses(request.alphabet, {{"auto", std::nullopt}, {"bytes", bytes}, {"utf8", utf8}, {"dna", dna}})};
}

Option format_option(SearchRequest& request) {
  using enum InputFormat;
  return {0, "input", "FORMAT", "auto (default), lines, raw, fasta, fastq, pcap or jsonl",
          chooses(request.input.format, {{"auto", automatic},
                                         {"lines", lines},
                                         {"raw", raw},
                                         {"fasta", fasta},
                                         {"fastq", fastq},
                                         {"pcap", pcap},
                                         {"jsonl", jsonl}})};
}

std::vector<Option> matching_options(SearchRequest& request) {
  using enum Strands;
  SearchOptions& search = request.search;
  return {{'k', "max-errors", "N", "errors allowed (default 0)",
           [&](const Argument& value) { search.max_errors = value.number(0); }},
          {0, "metric", "NAME", "edit (default), or hamming for substitutions only",
           chooses(search.metric, {{"edit", Metric::edit}, {"hamming", Metric::hamming}})},
          {'i', "ignore-case", "", "ignore case", sets(search.ignore_case)},
          alphabet_option(request),
          {0, "strand", "NAME", "for dna: both (default), forward or reverse",
           only_one(chooses(search.strand, {{"both", both}, {"forward", forward}, {"reverse", reverse}}),
                    "give --strand once; the default is both")}};
}

Option field_option(SearchRequest& request) {
  return {
      0, "field", "NAME", "take this field of JSON Lines (default with --input jsonl: text)",
      only_one([&](const Argument& value) { request.input.field = value.text(); }, "a run can take only one --field")};
}

Option shard_option(SearchRequest& request) {
  return {0, "shard", "I/N", "search only the Ith of N shares of the files, from 1; for job arrays",
          [&](const Argument& value) { request.shard = parse_shard(value); }};
}

std::vector<Option> colour_options(SearchRequest& request) {
  using enum When;
  Effect colour = chooses(request.colour, {{"auto", on_a_terminal},
                                           {"always", always},
                                           {"never", never},
                                           {"tty", on_a_terminal},
                                           {"if-tty", on_a_terminal},
                                           {"yes", always},
                                           {"force", always},
                                           {"no", never},
                                           {"none", never}});
  colour.choices.resize(3);  // The others are GNU grep's old names, and are not offered.
  return {{0, "color", "[WHEN]", "auto (default: on a terminal, unless $NO_COLOR is set), always or never", colour},
          {0, "colour", "[WHEN]", "", colour}};
}

std::vector<Option> reporting_options(SearchRequest& request) {
  return {{0, "explain", "", "say what was chosen and why, on standard error", sets(request.explain)},
          {0, "stats", "", "say what each device scanned, on standard error", sets(request.stats)}};
}

OptionGroup resource_options(SearchRequest& request, const EngineHelp& help) {
  SearchOptions& search = request.search;
  Effect device = [&](const Argument& value) { search.resources.device = value.text(); };
  device.choices = {"auto", "cpu", "cuda"};
  Effect engine = [&search, help](const Argument& value) {
    search.overrides.engine = help.has_no_others ? std::string(help.engines[value.choice(help.engines)]) : value.text();
  };
  engine.choices = help.engines;
  return {"Resources, which never change the output",
          {{0, "device", "NAME", "auto, cpu, cuda or cuda:0,1 (default: $WARPMATCH_DEVICE, else auto)", device},
           {'j', "threads", "N", "default: the cores this process may use",
            [&](const Argument& value) { search.resources.threads = value.number(1); }},
           {0, "max-memory", "SIZE", "such as 512M (default: half of the machine's or cgroup's)",
            [&](const Argument& value) { search.resources.max_memory = value.size(); }},
           {0, "engine", "NAME", help.engine, engine},
           {0, "chunk-size", "SIZE", help.chunk_size,
            [&](const Argument& value) { search.overrides.chunk_size = value.size(); }}}};
}

std::vector<Option> joined(std::vector<Option> options, const std::vector<Option>& more) {
  options.insert(options.end(), more.begin(), more.end());
  return options;
}

void settle_format(FileOptions& input) {
  if (input.field && input.format == InputFormat::automatic) input.format = InputFormat::jsonl;
  if (input.field && input.format != InputFormat::jsonl)
    throw UsageError("--field is for JSON Lines; leave --input out");
}

void take_operands(SearchRequest& request, std::vector<std::string> operands, std::string_view no_path) {
  if (request.patterns.empty()) {
    if (operands.empty()) throw UsageError("a pattern is needed");
    request.patterns.push_back({operands.front(), false});
    operands.erase(operands.begin());
  }
  request.paths = std::move(operands);
  if (request.paths.empty()) request.paths.emplace_back(no_path);
  const auto is_standard_input = [](const auto& source) { return source.is_file && source.text == "-"; };
  if (std::ranges::any_of(request.patterns, is_standard_input) && std::ranges::count(request.paths, "-") > 0)
    throw UsageError("standard input cannot hold both the patterns and the text");
  settle_format(request.input);
  if (std::ranges::any_of(request.patterns, &SearchRequest::PatternSource::is_file)) return;
  if (!request.pattern_files.column.empty())
    throw UsageError("--column picks the patterns from a table; give that with -f");
  const PatternFormat format = request.pattern_files.format;
  if (format != PatternFormat::automatic && format != PatternFormat::lines)
    throw UsageError("--patterns-as is for files of patterns; give one with -f, or pipe it to -f -");
}

}  // namespace warpmatch::cli
