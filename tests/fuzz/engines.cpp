// Every engine against its oracle, on each instruction set and on the emulated GPU.
//
// The lines of an input are its strings. The first few are the patterns, or the left strings.
#include <algorithm>

#include "base/isa.hpp"
#include "emulator/emulator.hpp"
#include "fuzz/target.hpp"
#include "support/align_oracle.hpp"
#include "support/compare.hpp"
#include "support/distance_oracle.hpp"
#include "support/grep_oracle.hpp"

namespace warpmatch::test::fuzz {
namespace {

using Lines = std::vector<std::string>;

// While it lasts, the library runs where the input says.
class Backend {
 public:
  explicit Backend(Bytes& bytes) {
    constexpr std::size_t kPlaces = 32;  // The emulator is slow, so it is one of many.
    const std::size_t place = bytes.below(kPlaces);
    if (place == kPlaces - 1) emulator_.emplace();
    set_active_isa(supported_isas()[place % supported_isas().size()]);
  }
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend() { set_active_isa(supported_isas().front()); }

  [[nodiscard]] Resources resources() const { return {.device = emulator_ ? "cuda" : "cpu", .threads = 1}; }

 private:
  std::optional<Emulator> emulator_;
};

// The oracles take the product of both sides' lengths.
std::pair<Lines, Lines> sides_of(Bytes& bytes, std::size_t most_first, std::size_t most_second) {
  const std::size_t count = 1 + bytes.below(12);
  std::pair<Lines, Lines> sides;
  for (const std::string& line : bytes.split('\n')) {
    const bool is_first = sides.first.size() < count;
    std::size_t& room = is_first ? most_first : most_second;
    room -= (is_first ? sides.first : sides.second).emplace_back(line, 0, room).size();
  }
  if (sides.second.empty()) sides.second = {sides.first.back()};
  return sides;
}

SearchOptions search_options(Bytes& bytes, const Backend& backend) {
  return {.max_errors = bytes.pick({0U, 1U, 2U, 3U, 0U, 5U, 12U, 40U}),
          .metric = bytes.pick({Metric::edit, Metric::hamming}),
          .alphabet = bytes.pick({Alphabet::bytes, Alphabet::dna, Alphabet::utf8}),
          .ignore_case = bytes.below(2) == 1,
          .resources = backend.resources(),
          .overrides = {.chunk_size = bytes.pick<std::size_t>({0, 5, 33, 200}),
                        .hit_buffer = bytes.pick<std::size_t>({0, 0, 0, 3})}};
}

// The oracle folds only the few letters beyond ASCII that its tests use.
void make_searchable(Lines& patterns, SearchOptions& options) {
  constexpr std::string_view kIupac = "ACGTacgtUuNRYSWKMBDHVn";
  for (std::string& pattern : patterns) {
    for (char& byte : pattern) {
      if (options.alphabet == Alphabet::dna && kIupac.find(byte) == std::string_view::npos)
        byte = kIupac[static_cast<unsigned char>(byte) % 4];
      if (options.alphabet == Alphabet::utf8 && (byte & 0x80) != 0) options.ignore_case = false;
    }
  }
}

void check_find(Bytes bytes, const Backend& backend) {
  Query query{{}, {}, search_options(bytes, backend)};
  SearchOptions& options = query.options;
  const std::size_t engine = bytes.below(256);
  options.report = bytes.pick({Report::sites, Report::ends, Report::best});
  options.window = bytes.pick<Window>({{}, {}, {}, {}, {3, -2}, {-40}, {{}, 30}});
  const char* pam = bytes.pick({"", "", "NGG", "T"});
  if (options.alphabet == Alphabet::dna) options.pam = pam;
  std::tie(query.patterns, query.records) = sides_of(bytes, 200, 800);
  make_searchable(query.patterns, options);
  std::erase_if(query.patterns, [&](const std::string& pattern) {
    return symbols_of(pattern, options.alphabet).size() <= options.max_errors;
  });
  if (error_of([&] { Searcher(patterns_of(query), options); })) return;  // As for a pattern that is not UTF-8.
  options.overrides.engine = engines_for(query)[engine % engines_for(query).size()];
  const testing::AssertionResult result = finds(query, Carrier::memory, oracle(query));
  require(result, result.message());
}

void check_grep_engines(Bytes bytes, const Backend& backend) {
  GrepOptions options{.search = search_options(bytes, backend),
                      .extent = bytes.pick({Extent::anywhere, Extent::word, Extent::record}),
                      .keeps_cr = true,
                      .binary_files = BinaryFiles::as_text,
                      .style = {.printed = bytes.pick({Printed::records, Printed::matches})}};
  auto [patterns, records] = sides_of(bytes, 24, 60);
  make_searchable(patterns, options.search);
  std::string text;
  std::string expected;
  for (std::string& record : records) {
    for (char& byte : record) byte = static_cast<char>(byte & 0x7F) == '\n' ? ' ' : static_cast<char>(byte & 0x7F);
    text += record + '\n';
    const std::optional<Places> places = grep_oracle(patterns, record, options);
    if (places && options.style.printed == Printed::records) expected += record + '\n';
    if (!places || options.style.printed == Printed::records) continue;
    for (const auto& [begin, end] : *places) expected += record.substr(begin, end - begin) + '\n';
  }
  std::unique_ptr<Grep> grep;
  if (error_of([&, &list = patterns] { grep = std::make_unique<Grep>(PatternList(list), options); })) return;
  std::string printed;
  const MemoryFile file(text);
  grep->run(Files::at({file.path()}, {.verbatim = true}), [&](std::string_view part) { return printed += part, true; });
  require(printed == expected, "grep printed " + escape(printed) + " in place of " + escape(expected));
}

List list_of(const Lines& lines) {
  List list;
  for (const std::string& line : lines) {
    std::u32string points;
    // A list holds only ASCII and code points of four bytes.
    for (const char byte : line)
      points += static_cast<char32_t>(static_cast<unsigned char>(byte) + ((byte & 0x80) != 0 ? 0x10000U : 0U));
    list.add(points);
  }
  return list;
}

void check_distances(Bytes bytes, const Backend& backend) {
  JoinOptions options{.compare = {.metric = bytes.pick({Metric::edit, Metric::indel, Metric::hamming}),
                                  .alphabet = Alphabet::utf8,
                                  .max_errors = bytes.pick<std::uint32_t>({1000, 0, 1, 2, 9, 70}),
                                  .resources = backend.resources(),
                                  .overrides = {.engine = bytes.pick({"auto", "dense", "pairs", "pieces"})}},
                      .min_ratio = bytes.pick<std::optional<Ratio>>({{}, Ratio{4, 5}}),
                      .top = bytes.pick<std::optional<std::uint32_t>>({{}, 1, 3})};
  const char* pair_engine = bytes.pick({"auto", "diagonals", "band", "table"});
  const auto [first, second] = sides_of(bytes, 400, 400);
  const List left = list_of(first);
  const List right = list_of(second);
  require(join(left.column(), right.column(), options) == plain_join(left, &right, options), "the joins differ");

  CompareOptions& pair = options.compare;
  if (pair.metric == Metric::hamming) return;
  pair.overrides.engine = pair_engine;
  const List one = list_of({first.back()});
  const List other = list_of({second.back()});
  const std::uint32_t cost = plain_distance(one.texts()[0], other.texts()[0], pair.metric);
  const EditScript script = edit_scripts(one.column(), other.column(), pair).at(0);
  require(script.cost == std::min(cost, pair.max_errors.value() + 1), "the distances differ");
  if (script.cost == cost && cost <= pair.max_errors)
    require(fault_of(script, one.texts()[0], other.texts()[0], pair.metric).empty(), "the script is wrong");
}

void check_alignments(Bytes bytes, const Backend& backend) {
  using enum AlignMode;
  const auto [open, extend] = bytes.pick<std::pair<int, int>>({{11, 1}, {5, 2}, {0, 0}, {0, 7}, {7, 0}});
  const AlignOptions options{.mode = bytes.pick({local, global, semi_global}),
                             .alphabet = Molecule::dna,
                             .match = bytes.pick({2, 0, 1, 100, 32767}),
                             .mismatch = bytes.pick({-3, 0, -1, -200, -32767}),
                             .gap_open = open,
                             .gap_extend = extend,
                             .top = 3,
                             .resources = backend.resources(),
                             .overrides = {.engine = bytes.pick({"auto", "lanes", "strips"})}};
  const auto sequences_of = [](const Lines& lines) {
    Sequences sequences;
    for (std::string line : lines) {
      for (char& byte : line) byte = "NACTtaGG"[byte & 7];
      sequences.add(line);
    }
    return sequences;
  };
  const auto [first, second] = sides_of(bytes, 200, 400);
  const Sequences queries = sequences_of(first);
  const Sequences targets = sequences_of(second);
  const std::string fault = fault_of(align(queries.column(), targets.column(), options),
                                     plain_scores(queries, targets, options), queries, targets, options);
  require(fault.empty(), fault);
}

void check_engines(Bytes bytes) {
  const auto check = bytes.pick({check_find, check_grep_engines, check_distances, check_alignments});
  const Backend backend(bytes);
  check(bytes, backend);
}

std::vector<std::string> engine_seeds() {
  Random random(1);
  std::vector<std::string> seeds;
  for (std::size_t index = 0; index < 64; ++index) {
    const std::string pattern = random.text(random.pick({6U, 23U, 70U}));
    std::string lines;
    for (std::size_t line = 0; line < 14; ++line)
      lines += random.text(line > 6 ? random.below(20) : 0) + random.mutate(pattern, random.below(4), true) + '\n';
    for (std::size_t choice = 0; choice < 11; ++choice) lines += static_cast<char>(random.below(256));
    seeds.push_back(choosing(lines, {index, index / 2}));
  }
  return seeds;
}

}  // namespace

const Target kEngines{"engines", check_engines, engine_seeds};

}  // namespace warpmatch::test::fuzz
