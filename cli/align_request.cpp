#include "align_request.hpp"

#include <algorithm>

#include "help.hpp"

namespace warpmatch::cli {
namespace {

Effect sets_score(std::optional<int>& target) {
  return [&target](const Argument& value) { target = value.signed_number(); };
}

std::vector<Option> score_options(AlignRequest& request) {
  using enum Molecule;
  AlignOptions& options = request.align;
  // The other commands' names for what is not DNA are accepted, and not offered.
  Effect alphabet =
      chooses(options.alphabet,
              {{"auto", automatic}, {"protein", protein}, {"dna", dna}, {"bytes", protein}, {"utf8", protein}});
  alphabet.choices.resize(3);
  return {
      {0, "alphabet", "NAME", "auto (default: told from the matrix or the queries), protein or dna", alphabet},
      {0, "matrix", "NAME", "BLOSUM62 (default for protein), another BLOSUM or PAM, or a file in NCBI's format",
       [&](const Argument& value) { request.matrix = value.text(); }},
      {0, "match", "N", "in place of a matrix, the score of equal letters (default for dna: 2)",
       sets_score(options.match)},
      {0, "mismatch", "N", "and that of unequal ones (default for dna: -3)", sets_score(options.mismatch)},
      {0, "gap-open", "N", "what a gap costs once (default: 11 for protein, 5 for dna)", sets_score(options.gap_open)},
      {0, "gap-extend", "N", "and for each of its letters (default: 1 for protein, 2 for dna)",
       sets_score(options.gap_extend)},
      {'i', "ignore-case", "", "", [](const Argument&) {}}};
}

}  // namespace

Command align_command(AlignRequest& request) {
  using enum AlignMode;
  const std::vector<Option> choices{
      {0, "mode", "NAME", "local (default), global, or semi-global for all of the query and part of the target",
       chooses(request.align.mode, {{"local", local}, {"global", global}, {"semi-global", semi_global}})},
      {0, "top", "N", "print each query's N best targets (default 10); ties go to the earlier target",
       [&](const Argument& value) { request.align.top = value.number(1); }}};
  return {"align",
          "print each query's best alignments with a database (Smith-Waterman)",
          "QUERIES TARGETS",
          "Scores every query against every target, with affine gaps, and prints the best alignments.\n"
          "Case is ignored. Of DNA only the strand that is given is aligned. Positions count from 0, and ends are "
          "excluded.\n"
          "Files may be FASTA, FASTQ, lines, JSON Lines or tables: plain, gzip or zstd. - is standard input.\n"
          "The exit status is 0, or 2 after an error.",
          {"warpmatch align queries.faa uniprot.fasta.gz",
           "warpmatch align --matrix PAM30 --gap-open 9 --top 1 peptides.txt proteome.faa",
           "warpmatch align --mode semi-global genes.fa genome.fa"},
          {{"Which alignments", choices},
           {"Scores", score_options(request)},
           {"Input", list_options(request)},
           {"Output", table_options(request)},
           resource_options(request, {{"auto", "lanes", "strips"},
                                      "auto (default), or one to force: lanes or strips",
                                      "letters of targets that are taken at a time"}),
           help_options('h', [&] { return align_command(request); })}};
}

AlignRequest parse_align(std::span<char*> arguments) {
  AlignRequest request;
  request.paths = parse_options(arguments, align_command(request));
  if (request.paths.size() != 2) throw UsageError("two files are needed: the queries and the targets");
  if (request.matrix == "-" && std::ranges::count(request.paths, "-") > 0)
    throw UsageError("standard input cannot hold both the matrix and a list");
  check_files(request);
  return request;
}

}  // namespace warpmatch::cli
