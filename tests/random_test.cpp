// Seeded comparisons with the oracle, on every backend. $WARPMATCH_TEST_ROUNDS multiplies their number.
#include "support/random.hpp"

#include "support/backend.hpp"
#include "support/compare.hpp"

namespace warpmatch::test {
namespace {

using namespace std::string_view_literals;

// The greatest sizes of a family of queries.
struct Shape {
  std::size_t rounds;
  std::size_t patterns;
  std::size_t least_length;
  std::size_t length;
  std::size_t errors;
  std::size_t filler;  // Between planted matches.
  std::size_t plants = 12;
  // Changes a query, after which the plants are made.
  void (*vary)(Random&, Query&) = nullptr;
};

std::string_view choose_letters(Random& random, SearchOptions& options) {
  if (random.one_in(2)) {
    options.alphabet = Alphabet::dna;
    options.strand = random.pick({Strands::both, Strands::both, Strands::forward, Strands::reverse});
    return random.pick({"ACGT"sv, "ACGTacgtUu"sv, "AT"sv, "ACGTACGTACGTACGTNRYSWKMBDHVn"sv});
  }
  options.ignore_case = random.one_in(2);
  return random.pick({"ab"sv, "aAbB[{`"sv, "etaoinshrdluETA"sv, "a\0\xFF\xDF\n\r "sv});
}

Query make_query(Random& random, const Shape& shape) {
  Query query;
  SearchOptions& options = query.options;
  const std::string_view letters = choose_letters(random, options);
  options.max_errors = static_cast<unsigned>(random.between(shape.errors > 0 ? 1 : 0, shape.errors));
  options.metric = random.one_in(3) ? Metric::hamming : Metric::edit;
  options.report = random.pick({Report::sites, Report::sites, Report::ends, Report::best});
  const std::size_t least = std::max<std::size_t>(shape.least_length, options.max_errors + 1);
  for (std::size_t count = random.between(1, shape.patterns); count > 0; --count) {
    // Some share a prefix with an earlier one.
    std::string pattern = !query.patterns.empty() && random.one_in(4) ? query.patterns.back() : "";
    pattern.resize(random.below(pattern.size() + 1));
    pattern += random.text(shape.length, letters);
    query.patterns.push_back(pattern.substr(0, random.between(least, shape.length)));
  }
  if (shape.vary != nullptr) shape.vary(random, query);
  query.records.emplace_back();
  for (std::size_t count = random.between(1, shape.plants); count > 0; --count) {
    std::string plant = query.patterns[random.below(query.patterns.size())] + options.pam;
    if (options.alphabet == Alphabet::dna && random.one_in(2)) plant = reverse_complement(plant);
    plant = random.mutate(plant, random.below(options.max_errors + 2), options.metric == Metric::edit, letters);
    const std::string filler = random.one_in(3) ? "" : random.text(random.below(shape.filler), letters) + '-';
    // Records often part at or near a match's edge.
    const std::size_t cut = random.one_in(4) ? random.below(std::min<std::size_t>(plant.size(), 4) + 1) : plant.size();
    query.records.back() += filler + plant.substr(0, cut);
    if (cut < plant.size() || random.one_in(6)) query.records.push_back(plant.substr(cut));
  }
  return query;
}

void add_pam(Random& random, Query& query) {
  query.options.alphabet = Alphabet::dna;
  query.options.pam = random.pick({"NGG", "N", "TT", "NNGRRT"});
  for (std::string& pattern : query.patterns) pattern = random.text(pattern.size(), random.pick({"ACGT"sv, "GT"sv}));
}

void add_window(Random& random, Query& query) {
  const auto bound = [&](std::size_t most) { return static_cast<std::int64_t>(random.between(1, most)); };
  const std::int64_t from = bound(30);
  query.options.window = random.pick<Window>({{from},
                                              {-bound(90)},
                                              {{}, bound(90)},
                                              {{}, -from},
                                              {from, from + bound(90)},
                                              {from, -bound(30)},
                                              {-from - bound(90), -from},
                                              {-bound(150), bound(150)}});
}

// Some patterns are twins of others, but for case.
void mix_cases(Random& random, Query& query) {
  query.options.alphabet = random.pick({Alphabet::bytes, Alphabet::utf8});
  query.options.strand = Strands::both;
  query.options.ignore_case = false;
  std::string previous;
  for (std::string& pattern : query.patterns) {
    pattern = !previous.empty() && random.one_in(2)
                  ? previous
                  : random.text(pattern.size(), random.pick({"aAbB"sv, "aA!"sv, "!"sv}));
    char& byte = pattern[random.below(pattern.size())];
    byte = static_cast<char>(byte ^ ('a' - 'A'));
    previous = pattern;
    query.ignoring_case.push_back(random.one_in(2));
  }
}

// Mutations then cut code points in two. Some sets have more code points than can have a byte each.
void spell_in_utf8(Random& random, Query& query) {
  query.options.alphabet = Alphabet::utf8;
  query.options.strand = Strands::both;
  const bool is_large = random.one_in(2);
  const auto ideograph = [](std::size_t number) {
    return std::string{'\xE4', static_cast<char>(0xB8 + (number / 64)), static_cast<char>(0x80 + (number % 64))};
  };
  for (std::string& pattern : query.patterns) {
    for (std::size_t count = std::exchange(pattern, "").size(); count > 0; --count) {
      pattern +=
          is_large ? ideograph(127 * random.below(3)) : random.pick({"a", "K", "\u212A", "é", "É", "ς", "Σ", "𐐀", "𐐨"});
    }
  }
  if (is_large) query.patterns.emplace_back();
  for (std::size_t number = 0; is_large && number < 260; ++number) query.patterns.back() += ideograph(number);
  if (random.one_in(4)) add_window(random, query);
}

class RandomQueries : public BackendTest {
 protected:
  void compare(const Shape& shape) {
    std::size_t hits = 0;
    for (std::size_t seed = 0; seed < rounds(shape.rounds); ++seed) {
      Random random(seed);
      Query query = make_query(random, shape);
      const std::vector<Row> expected = oracle(query);
      hits += expected.size();
      if (!takes_round()) continue;
      const std::vector<Carrier> carriers = carriers_for(query, is_gpu());
      for (const std::string& engine : engines_for(query)) {
        for (const bool is_cut_up : {false, true}) {
          // Forced seeds make a suspect of nearly every block, which takes the emulator long for long patterns.
          const std::size_t odds = engine.starts_with("seed") && shape.errors > 10 ? shape.errors : 3;
          if (GetParam() == "emulator" && !random.one_in(odds)) continue;
          const std::size_t few = 1 + (expected.size() / 20);
          query.options.resources = {.device = device(), .threads = random.pick({1U, 3U})};
          query.options.overrides = {.engine = engine,
                                     .chunk_size = is_cut_up ? random.between(shape.filler / 4, 2 * shape.filler) : 0,
                                     .hit_buffer = random.one_in(3) ? few : 0};
          ASSERT_TRUE(finds(query, carriers[random.below(carriers.size())], expected)) << "seed " << seed;
        }
      }
    }
    EXPECT_GE(hits, shape.rounds);
  }
};

TEST_P(RandomQueries, FewLiterals) {
  compare({.rounds = 50, .patterns = 4, .least_length = 1, .length = 20, .errors = 0, .filler = 150});
}

TEST_P(RandomQueries, ManyLiterals) {
  compare({.rounds = 12, .patterns = 60, .least_length = 3, .length = 40, .errors = 0, .filler = 300});
}

// Filters then look at every second or fourth position.
TEST_P(RandomQueries, LongLiterals) {
  compare({.rounds = 15, .patterns = 12, .least_length = 7, .length = 12, .errors = 0, .filler = 200});
  compare({.rounds = 8, .patterns = 8, .least_length = 20, .length = 300, .errors = 0, .filler = 300, .plants = 6});
}

TEST_P(RandomQueries, SomePatternsIgnoreCase) {
  compare(
      {.rounds = 20, .patterns = 12, .least_length = 1, .length = 14, .errors = 0, .filler = 100, .vary = mix_cases});
  compare(
      {.rounds = 4, .patterns = 5, .least_length = 80, .length = 120, .errors = 0, .filler = 100, .vary = mix_cases});
  compare({.rounds = 20, .patterns = 6, .least_length = 6, .length = 24, .errors = 2, .filler = 60, .vary = mix_cases});
}

TEST_P(RandomQueries, ShortPatterns) {
  compare({.rounds = 120, .patterns = 3, .least_length = 2, .length = 32, .errors = 5, .filler = 80});
}

TEST_P(RandomQueries, ManyShortPatterns) {
  compare({.rounds = 20, .patterns = 40, .least_length = 10, .length = 40, .errors = 3, .filler = 100});
}

TEST_P(RandomQueries, PatternsOfSeveralWords) {
  compare({.rounds = 60, .patterns = 8, .least_length = 30, .length = 140, .errors = 20, .filler = 200, .plants = 6});
}

TEST_P(RandomQueries, PatternsLongerThanWhatIsScanned) {
  compare({.rounds = 8, .patterns = 1, .least_length = 1000, .length = 1300, .errors = 60, .filler = 900, .plants = 3});
}

TEST_P(RandomQueries, VeryManyErrors) {
  compare({.rounds = 6, .patterns = 1, .least_length = 600, .length = 800, .errors = 300, .filler = 900, .plants = 2});
}

TEST_P(RandomQueries, GuidesWithAPam) {
  compare({.rounds = 50, .patterns = 3, .least_length = 5, .length = 20, .errors = 4, .filler = 60, .vary = add_pam});
  compare({.rounds = 6, .patterns = 9, .least_length = 5, .length = 20, .errors = 0, .filler = 60, .vary = add_pam});
}

TEST_P(RandomQueries, Windows) {
  compare(
      {.rounds = 50, .patterns = 3, .least_length = 3, .length = 16, .errors = 2, .filler = 40, .vary = add_window});
  compare({.rounds = 10, .patterns = 3, .least_length = 1, .length = 6, .errors = 0, .filler = 40, .vary = add_window});
}

TEST_P(RandomQueries, CodePoints) {
  compare({.rounds = 30,
           .patterns = 3,
           .least_length = 4,
           .length = 12,
           .errors = 3,
           .filler = 40,
           .plants = 6,
           .vary = spell_in_utf8});
  compare({.rounds = 20,
           .patterns = 6,
           .least_length = 1,
           .length = 4,
           .errors = 0,
           .filler = 40,
           .plants = 6,
           .vary = spell_in_utf8});
}

TEST_P(RandomQueries, TextsOfManyBlocks) {
  compare({.rounds = 3, .patterns = 2, .least_length = 12, .length = 24, .errors = 0, .filler = 20000, .plants = 20});
  compare({.rounds = 4, .patterns = 2, .least_length = 20, .length = 45, .errors = 2, .filler = 8000, .plants = 20});
}

WM_RUN_ON(all_backends(), RandomQueries);

}  // namespace
}  // namespace warpmatch::test
