// What counts as a hit, and what a search may use to find it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace warpmatch {

enum class Metric : std::uint8_t {
  edit,     ///< Substitutions, insertions and deletions (Levenshtein).
  hamming,  ///< Substitutions only.
  indel,    ///< Insertions and deletions only. For comparing strings, not for searching.
};

enum class Alphabet : std::uint8_t {
  bytes,  ///< A symbol is a byte.
  utf8,   ///< A symbol is a code point.
  dna,    ///< IUPAC nucleotide letters in either case; U is T.
};

enum class Strands : std::uint8_t { both, forward, reverse };

enum class Report : std::uint8_t {
  sites,  ///< The ends of `Metric::edit` matches that no better end nearby shadows; every window of `Metric::hamming`.
  ends,   ///< All of them.
  best,   ///< The cheapest sites of each record, over all patterns and strands.
};

/// The slice of each record that is searched as if it were the whole. As in Python, a negative bound counts from the
/// record's end, though by at most 64 Mi. Hits still count from the record's start.
struct Window {
  std::optional<std::int64_t> from{};
  std::optional<std::int64_t> to{};
};

/// None of these changes the hits.
struct Resources {
  /// `auto`, `cpu`, `cuda`, or a list such as `cuda:0,1`. Empty: `$WARPMATCH_DEVICE`, else `auto`.
  std::string device{};
  /// 0: the cores this process may use.
  unsigned threads = 0;
  /// In bytes. 0: half of what the machine or cgroup has.
  std::uint64_t max_memory = 0;
  /// Roughly how many bytes the searcher will search in all, so that it builds no index that cannot pay. 0: a genome.
  std::uint64_t expected_text = 0;
};

/// Choices that are better left to the planner, for tests and benchmarks. None of these changes the hits.
struct Overrides {
  /// `auto`, `myers`, `nfa`, `seed`, or `seed:N` for pieces with up to N errors. For exact search also `literal`,
  /// `literal-set`, `shuffle`, `aho-corasick`, `aho-corasick:N` for at most N states with a full row, and the textbook
  /// engines `brute-force`, `pfac`, `horspool` and `quick-search`.
  std::string engine = "auto";
  /// Bytes of input that a worker takes at a time. 0: chosen.
  std::size_t chunk_size = 0;
  /// Match ends that a worker holds before it splits its range. 0: chosen.
  std::size_t hit_buffer = 0;
};

struct SearchOptions {
  /// k: at most 65,535, and less than every pattern's length.
  unsigned max_errors = 0;
  Metric metric = Metric::edit;
  Alphabet alphabet = Alphabet::bytes;
  bool ignore_case = false;
  /// Only `Alphabet::dna` has a reverse strand.
  Strands strand = Strands::both;
  Report report = Report::sites;
  /// For `Alphabet::dna`: IUPAC letters that must follow each pattern at once and without error, such as `NGG`.
  /// Each place where they do gives at most one hit for a pattern, which includes them.
  std::string pam{};
  Window window{};
  Resources resources{};
  Overrides overrides{};
};

}  // namespace warpmatch
