#include "align/job.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/characters.hpp"
#include "compare/limits.hpp"
#include "cpu/comparer.hpp"
#include "io/sniff.hpp"

namespace warpmatch::alignment {
namespace {

std::string_view letters_of(const Column& column) {
  if (column.offsets.empty()) return {};
  return column.bytes.substr(0, static_cast<std::size_t>(column.offsets.back()))
      .substr(static_cast<std::size_t>(column.offsets.front()));
}

std::vector<Segment> segments_of(const Column& column) {
  std::vector<Segment> segments(subtract_to_zero(column.offsets.size(), 1));
  for (u32 index = 0; index < segments.size(); ++index) {
    const std::int64_t begin = column.offsets[index];
    segments[index] = {static_cast<u64>(begin - column.offsets[0]),
                       compare::checked_size(static_cast<std::size_t>(column.offsets[index + std::size_t{1}] - begin)),
                       index};
  }
  return segments;
}

bool chooses_dna(const AlignOptions& options, std::string_view queries) {
  if (options.alphabet != Molecule::automatic) return options.alphabet == Molecule::dna;
  return !(options.matrix && is_of_amino_acids(*options.matrix)) && io::looks_like_dna(queries);
}

LaneChoice lanes_for(std::string_view engine) {
  static constexpr std::array<std::string_view, 5> kNames{"auto", "lanes", "lanes:75", "lanes:80", "strips"};
  if (std::ranges::count(kNames, engine) == 0)
    fail(ErrorKind::request, "there is no engine {} for aligning; choose one of {}", quote(engine),
         fmt::join(kNames, ", "));
  return {engine.starts_with("lanes"), engine.ends_with("75") ? 75 : engine.ends_with("80") ? 80 : INT_MAX};
}

}  // namespace

std::vector<Segment> longest_first(std::span<const Segment> segments) {
  // A counting sort, whose first bucket takes all that are longer than the list.
  const auto most = static_cast<u32>(std::min<std::size_t>(segments.size(), 64 * kKiB));
  const auto bucket_of = [&](const Segment& segment) { return most - std::min(segment.size, most); };
  std::vector<std::size_t> places(most + 2);
  for (const Segment& segment : segments) ++places[bucket_of(segment) + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Segment> sorted(segments.size());
  for (const Segment& segment : segments) sorted[places[bucket_of(segment)]++] = segment;
  std::ranges::sort(std::span(sorted).first(places[0]), {},
                    [](const Segment& each) { return std::tuple(~each.size, each.index, each.begin); });
  return sorted;
}

std::span<const Segment> without_empty(std::span<const Segment> sorted) {
  return {sorted.begin(), std::ranges::lower_bound(sorted, 0U, std::greater(), &Segment::size)};
}

Job::Job(const Strings& given_queries, const AlignOptions& given)
    : Crew(given.resources, given.summary),
      options(given),
      queries_(on_host(given_queries, fetched_)),
      query_letters{letters_of(queries_), next_serial()},
      queries(longest_first(segments_of(queries_))),
      is_dna(chooses_dna(given, query_letters.bytes)),
      scoring(given, is_dna, cpu::bytes_in(query_letters.bytes)),
      uses_lanes(given.overrides.engine != "strips"),
      lanes(lanes_for(given.overrides.engine)) {
  if (explains()) explain("scores: " + scoring.description);
  if (!options.warn) return;
  warn_of_strays(query_letters.bytes, "queries");
  if (options.matrix) warn_of_unfit_matrix();
}

u64 Job::widest(u32 rows, i64 score) const {
  const affine::Scheme& scheme = scoring.scheme;
  if (scoring.mode == affine::Mode::global || scheme.extend == 0) return compare::kMaxSymbols;
  return rows + static_cast<u64>(std::max<i64>((i64{scheme.most} * rows) - score, 0) / scheme.extend);
}

void Job::inspect_targets(std::string_view letters) {
  constexpr std::size_t kLeastToTell = 30;
  if (!options.warn) return;
  has_stray_targets_ = warn_of_strays(letters.substr(0, kMiB), "targets");
  if (options.alphabet != Molecule::automatic || query_letters.bytes.empty() || letters.size() < kLeastToTell) return;
  if (io::looks_like_dna(letters) == is_dna) return;
  options.warn(formatted("all is scored as {}, but the targets look like {}; give --alphabet dna or --alphabet protein",
                         is_dna ? "DNA" : "protein", is_dna ? "protein" : "DNA"));
}

void Job::inspect_best(std::string_view letters) const {
  if (options.warn && !has_stray_targets_) warn_of_strays(letters, "targets");
}

void Job::warn_of_unfit_matrix() const {
  const std::string_view sample = query_letters.bytes.substr(0, kMiB);
  const auto lacking = std::ranges::count_if(sample, [&](u8 byte) { return scoring.is_lacking[byte]; });
  if (4 * lacking > std::ssize(sample))
    options.warn(formatted("the matrix lacks {}% of the queries' letters", 100 * lacking / std::ssize(sample)));
}

bool Job::warn_of_strays(std::string_view letters, std::string_view whose) const {
  const std::array<bool, 256> is_seen = cpu::bytes_in(letters);
  std::string strays;
  for (std::size_t byte = 0; byte < is_seen.size(); ++byte) {
    const auto character = static_cast<char>(byte);
    if (is_seen[byte] && scoring.is_lacking[byte] && !is_letter(character) && character != '*') strays += character;
  }
  if (!strays.empty())
    options.warn(formatted("the {} hold {}, which will be scored as letters and not left out", whose, quote(strays)));
  return !strays.empty();
}

}  // namespace warpmatch::alignment
