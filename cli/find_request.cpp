#include "find_request.hpp"

#include <algorithm>
#include <tuple>

#include "options.hpp"
#include "terminal.hpp"

namespace warpmatch::cli {
namespace {

constexpr std::string_view kUsage =
    R"(Usage: warpmatch find [options] (PATTERN | -e PATTERN... | -f FILE...) [FILE...]

Prints every hit of literal patterns, exactly or within k errors, one row each.
Files may be lines, FASTA, FASTQ or captures, plain or gzip. No FILE, or -, is standard input.
Positions start at 0 and exclude the end. The exit status is 0, or 2 after an error.

  warpmatch find -k 3 --pam NGG -f spacers.fa genome.fa.gz
  warpmatch find -k 1 --report best --window :24 -f barcodes.txt reads.fq.gz
  warpmatch find -f community.rules traffic.pcapng
  warpmatch find -i -k 1 language notes.txt
)";

OptionGroup pattern_options(FindRequest& request) {
  return {"Patterns",
          {{'e', "pattern", "PATTERN", "a pattern; may be repeated",
            [&](const Argument& value) { request.patterns.push_back({value.text(), false}); }},
           {'f', "file", "FILE", "a file of patterns; may be repeated",
            [&](const Argument& value) { request.patterns.push_back({value.text(), true}); }},
           {0, "patterns-as", "FORMAT", "auto (default), lines, fasta, hex or snort", [&](const Argument& value) {
              using enum PatternFormat;
              request.pattern_format = value.choice<PatternFormat>(
                  {{"auto", automatic}, {"lines", lines}, {"fasta", fasta}, {"hex", hex}, {"snort", snort}});
            }}}};
}

OptionGroup matching_options(FindRequest& request) {
  SearchOptions& search = request.search;
  return {"What counts as a hit",
          {{'k', "max-errors", "N", "errors allowed (default 0)",
            [&](const Argument& value) { search.max_errors = value.number(0); }},
           {0, "metric", "NAME", "edit (default), or hamming for substitutions only",
            [&](const Argument& value) {
              search.metric = value.choice<Metric>({{"edit", Metric::edit}, {"hamming", Metric::hamming}});
            }},
           {'i', "ignore-case", "", "ignore case", [&](const Argument&) { search.ignore_case = true; }},
           {0, "alphabet", "NAME", "auto (default: told from the first file), bytes, utf8 or dna",
            [&](const Argument& value) {
              using enum Alphabet;
              request.alphabet = value.choice<std::optional<Alphabet>>(
                  {{"auto", std::nullopt}, {"bytes", bytes}, {"utf8", utf8}, {"dna", dna}});
            }},
           {0, "strand", "NAME", "for dna: both (default), forward or reverse",
            [&](const Argument& value) {
              using enum Strands;
              search.strands = value.choice<Strands>({{"both", both}, {"forward", forward}, {"reverse", reverse}});
            }},
           {0, "report", "NAME", "sites (default: each match's best end), ends, or best (each record's cheapest)",
            [&](const Argument& value) {
              search.report =
                  value.choice<Report>({{"sites", Report::sites}, {"ends", Report::ends}, {"best", Report::best}});
            }},
           {0, "pam", "LETTERS", "for dna: must follow each pattern without error, such as NGG",
            [&](const Argument& value) {
              if (!search.pam.empty()) throw UsageError("give --pam once; IUPAC letters cover several, as NRG does");
              search.pam = value.text();
              if (search.pam.empty()) value.refuse("letters such as NGG");
            }},
           {0, "window", "A:B", "search only this slice of each record, such as :24 or -150:",
            [&](const Argument& value) { std::tie(search.window.from, search.window.to) = value.slice(); }},
           {0, "input", "FORMAT", "auto (default), lines, raw, fasta, fastq or pcap", [&](const Argument& value) {
              using enum InputFormat;
              request.input = value.choice<InputFormat>({{"auto", automatic},
                                                         {"lines", lines},
                                                         {"raw", raw},
                                                         {"fasta", fasta},
                                                         {"fastq", fastq},
                                                         {"pcap", pcap}});
            }}}};
}

void want(FindRequest& request, Wanted wanted) {
  if (request.wanted != Wanted::rows && request.wanted != wanted) throw UsageError("give -c or --count-by, not both");
  request.wanted = wanted;
}

OptionGroup output_options(FindRequest& request) {
  return {
      "Output",
      {{0, "format", "NAME", "tsv (default), bed, jsonl or sam",
        [&](const Argument& value) {
          using enum RowFormat;
          request.format = value.choice<RowFormat>({{"tsv", tsv}, {"bed", bed}, {"jsonl", jsonl}, {"sam", sam}});
        }},
       {0, "no-header", "", "leave out the header", [&](const Argument&) { request.header = false; }},
       {'c', "count", "", "print only the number of hits", [&](const Argument&) { want(request, Wanted::count); }},
       {0, "count-by", "pattern", "print the number of hits of each pattern and cost",
        [&](const Argument& value) { want(request, value.choice<Wanted>({{"pattern", Wanted::counts_by_pattern}})); }},
       {0, "no-progress", "", "show no progress bar on a terminal", [&](const Argument&) { request.progress = false; }},
       {0, "explain", "", "say what was chosen and why, on standard error",
        [&](const Argument&) { request.explain = true; }},
       {0, "stats", "", "say what each device scanned, on standard error",
        [&](const Argument&) { request.stats = true; }}}};
}

OptionGroup resource_options(SearchOptions& search) {
  return {"Resources, which never change the hits",
          {{0, "device", "NAME", "auto, cpu, cuda or cuda:0,1 (default: $WARPMATCH_DEVICE, else auto)",
            [&](const Argument& value) { search.resources.device = value.text(); }},
           {'j', "threads", "N", "default: the cores this process may use",
            [&](const Argument& value) { search.resources.threads = value.number(1); }},
           {0, "max-memory", "SIZE", "such as 512M (default: half of the machine's or cgroup's)",
            [&](const Argument& value) { search.resources.max_memory = value.size(); }},
           {0, "engine", "NAME", "auto (default), or one to force, such as aho-corasick or myers",
            [&](const Argument& value) { search.overrides.engine = value.text(); }},
           {0, "chunk-size", "SIZE", "bytes that a thread takes at a time",
            [&](const Argument& value) { search.overrides.chunk_size = value.size(); }}}};
}

void check_standard_input(const FindRequest& request) {
  const auto as_patterns =
      std::ranges::count_if(request.patterns, [](const auto& source) { return source.is_file && source.text == "-"; });
  if (as_patterns > 0 && std::ranges::count(request.files, "-") > 0) {
    throw UsageError("standard input cannot hold both the patterns and the text");
  }
}

}  // namespace

FindRequest parse_find(std::span<char*> arguments) {
  FindRequest request;
  std::vector<OptionGroup> groups{pattern_options(request), matching_options(request), output_options(request),
                                  resource_options(request.search)};
  const auto help = [&](const Argument&) {
    print(std::string(kUsage) + describe_options(groups));
    leave(kExitSuccess);
  };
  groups.push_back({"Help", {{'h', "help", "", "print this text", help}}});

  request.files = parse_options(arguments, groups);
  if (request.patterns.empty()) {
    if (request.files.empty()) throw UsageError("a pattern is needed");
    request.patterns.push_back({request.files.front(), false});
    request.files.erase(request.files.begin());
  }
  if (request.files.empty()) request.files.emplace_back("-");
  check_standard_input(request);
  if (request.wanted == Wanted::counts_by_pattern && request.format != RowFormat::tsv)
    throw UsageError("--count-by prints only TSV; leave --format out");
  return request;
}

}  // namespace warpmatch::cli
