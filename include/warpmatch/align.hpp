// Alignments with substitution scores and affine gaps: Smith-Waterman search, and its global relatives.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "warpmatch/compare.hpp"
#include "warpmatch/records.hpp"

namespace warpmatch {

enum class AlignMode : std::uint8_t {
  local,        ///< The best part of each. A score of 0 is no hit.
  global,       ///< All of both.
  semi_global,  ///< All of the query, and the best part of the target.
};

enum class Molecule : std::uint8_t {
  automatic,  ///< Protein if the matrix is of amino acids; else told from the queries' first 10,000 letters.
  protein,
  dna,  ///< Or RNA: U is T. Only the strand that is given is aligned.
};

/// Case is ignored. A letter that it lacks scores as X; without an X, as N for DNA; and else as its least score.
struct ScoreMatrix {
  /// Up to 30.
  std::string letters;
  /// Of query letter i against target letter j at `i * letters + j`, from -32,767 to 32,767.
  std::vector<int> scores;
};

/// BLOSUM45, 50, 62, 80 or 90, or PAM30, 70, 120 or 250, in any case; or else a file in NCBI's format.
[[nodiscard]] ScoreMatrix load_matrix(const std::string& name_or_path);

struct AlignOptions {
  AlignMode mode = AlignMode::local;
  Molecule alphabet = Molecule::automatic;
  /// Unset: BLOSUM62 for protein, unless `match` or `mismatch` is given.
  std::optional<ScoreMatrix> matrix{};
  /// In place of a matrix, the scores of equal and of unequal letters. Unset: 2 and -3.
  std::optional<int> match{};
  std::optional<int> mismatch{};
  /// A gap of length L costs `gap_open + L * gap_extend`. Unset: 11 and 1 with a matrix for protein, else 5 and 2.
  std::optional<int> gap_open{};
  std::optional<int> gap_extend{};
  /// How many targets `align` keeps for each query. Ties go to the earlier target.
  std::uint32_t top = 10;
  Resources resources{};
  /// `engine` is `auto`, `lanes` or `strips`; `lanes:75` and `lanes:80` give a GPU the arithmetic of those older
  /// architectures. `chunk_size` counts the letters of a block of targets.
  Overrides overrides{};
  /// Hears, on the caller's thread, roughly what share of the scoring is done, if that is known; and 1 when tracing
  /// begins. It may throw to cancel.
  std::function<void(double share)> progress{};
  /// Hears, on the caller's thread, of sequences that may not be scored as was meant.
  std::function<void(const std::string&)> warn{};
  /// Filled in if it is given.
  CompareSummary* summary = nullptr;
};

struct Alignment {
  std::uint64_t query = 0;  ///< Places in the lists, from 0.
  std::uint64_t target = 0;
  std::int64_t score = 0;
  std::uint32_t query_start = 0;
  std::uint32_t query_end = 0;
  std::uint32_t target_start = 0;
  std::uint32_t target_end = 0;
  /// Of `=`, `X`, `I` (only in the query) and `D` (only in the target).
  std::string cigar{};
  /// Only for the targets of a file.
  std::string target_name{};

  friend bool operator==(const Alignment&, const Alignment&) = default;
};

/// Each query's best targets, in the order of query, falling score and target. Targets in a GPU's memory are scored
/// where they lie.
[[nodiscard]] std::vector<Alignment> align(const Strings& queries, const Strings& targets,
                                           const AlignOptions& options = {});
/// The file is read a block at a time, so FASTA, FASTQ and JSON Lines may be larger than memory, though no record may.
[[nodiscard]] std::vector<Alignment> align_file(const Strings& queries, const std::string& targets_path,
                                                const AlignOptions& options = {}, const RecordFileOptions& file = {});

/// The score of query i and target j is at `i * targets + j`.
[[nodiscard]] std::vector<std::int64_t> alignment_scores(const Strings& queries, const Strings& targets,
                                                         const AlignOptions& options = {});

}  // namespace warpmatch
