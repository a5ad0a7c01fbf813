#include "find_request.hpp"

#include <tuple>

#include "help.hpp"

namespace warpmatch::cli {
namespace {

std::vector<Option> hit_options(SearchOptions& search) {
  const auto pam = [&](const Argument& value) {
    search.pam = value.text();
    if (search.pam.empty()) value.refuse("letters such as NGG");
  };
  const auto window = [&](const Argument& value) { std::tie(search.window.from, search.window.to) = value.slice(); };
  return {{0, "report", "NAME", "sites (default: each match's best end), ends, or best (each record's cheapest)",
           chooses(search.report, {{"sites", Report::sites}, {"ends", Report::ends}, {"best", Report::best}})},
          {0, "pam", "LETTERS", "for dna: must follow each pattern without error, such as NGG",
           only_one(pam, "give --pam once; IUPAC letters cover several, as NRG does")},
          {0, "window", "A:B", "search only this slice of each record, such as :24 or -150:",
           only_one(window, "a run can take only one --window")}};
}

void want(FindRequest& request, Wanted wanted) {
  if (request.wanted != Wanted::rows && request.wanted != wanted) throw UsageError("give -c or --count-by, not both");
  request.wanted = wanted;
}

std::vector<Option> row_options(FindRequest& request) {
  using enum RowFormat;
  static constexpr std::string_view kCountedBy[] = {"pattern"};
  Effect count_by = [&](const Argument& value) {
    static_cast<void>(value.choice(kCountedBy));
    want(request, Wanted::counts_by_pattern);
  };
  count_by.choices = {kCountedBy[0]};
  return {{0, "format", "NAME", "tsv (default), bed, jsonl or sam",
           chooses(request.format, {{"tsv", tsv}, {"bed", bed}, {"jsonl", jsonl}, {"sam", sam}})},
          {0, "no-header", "", "leave out the header", sets(request.header, false)},
          {'c', "count", "", "print only the number of hits", [&](const Argument&) { want(request, Wanted::count); }},
          {0, "count-by", "pattern", "print the number of hits of each pattern and cost", count_by},
          {0, "no-progress", "", "show no progress bar on a terminal", sets(request.progress, false)}};
}

}  // namespace

Command find_command(FindRequest& request) {
  return {"find",
          "print every hit, one row each",
          kSearchOperands,
          "Prints every hit of literal patterns, exactly or within k errors, one row each.\n"
          "Files may be lines, FASTA, FASTQ, JSON Lines or captures: plain, gzip or zstd. No FILE, or -, is standard "
          "input.\n"
          "Positions start at 0 and exclude the end. The exit status is 0, or 2 after an error.",
          {"warpmatch find -k 3 --pam NGG -f spacers.fa genome.fa.gz",
           "warpmatch find -k 1 --report best --window :24 -f barcodes.txt reads.fq.gz",
           "warpmatch find -k 2 -f primers.csv assembly.fa", "warpmatch find -f community.rules traffic.pcapng",
           "warpmatch find -i -k 1 language notes.txt"},
          {pattern_options(request, "pattern", "of -f: auto (default), lines, fasta, table, hex or snort"),
           {"What counts as a hit", joined(matching_options(request), hit_options(request.search))},
           {"Input", {format_option(request), field_option(request), shard_option(request)}},
           {"Output", joined(row_options(request), joined(colour_options(request), reporting_options(request)))},
           resource_options(request),
           help_options('h', [&] { return find_command(request); })}};
}

FindRequest parse_find(std::span<char*> arguments) {
  FindRequest request;
  take_operands(request, parse_options(arguments, find_command(request)));
  if (request.wanted == Wanted::counts_by_pattern && request.format != RowFormat::tsv)
    throw UsageError("--count-by prints only TSV; leave --format out");
  return request;
}

}  // namespace warpmatch::cli
