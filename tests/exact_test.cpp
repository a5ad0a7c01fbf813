// Exact search where it is hard: repeats, sets that are large or alike, and little memory.
#include "base/arithmetic.hpp"
#include "base/formatted.hpp"
#include "search/sizes.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

std::string repeated(const std::string& unit, std::size_t size) {
  std::string text;
  while (text.size() < size) text += unit;
  return text;
}

std::uint64_t bytes_given_way(const Searcher& searcher, const std::string& text) {
  std::ignore = searcher.count(text);
  return searcher.usage().devices.at(0).bytes_too_repetitive;
}

struct Repeat {
  Query query;
  std::vector<Row> rows{};
};

// Each has prose, then near misses for longer than the automata's first stretch on a CPU, with hits among them, then
// prose.
std::vector<Repeat> make_repeats() {
  constexpr std::size_t kLength = 130;
  Random random(1);
  const std::string run(kLength, 'a');
  const std::string period = repeated("acg", kLength);
  std::vector<Repeat> repeats{
      {{.patterns = {run}, .records = {run.substr(1) + 't'}}},
      {{.patterns = {run + "c", run + "g", run.substr(9) + "t"}, .records = {run + run + run + 'c'}}},
      {{.patterns = {period, period.substr(1) + 't'},
        .records = {period.substr(3) + 'u'},
        .options = {.alphabet = Alphabet::dna, .strand = Strands::forward}}},
      {{.patterns = {run, run, 'A' + run}, .records = {run.substr(1) + "At"}, .ignoring_case = {false, true, false}}}};
  for (auto& [query, rows] : repeats) {
    const std::string unit = query.records[0];
    std::string& text = query.records[0] = random.text(3000) + query.patterns.back();
    for (const std::string& pattern : query.patterns) text += repeated(unit, 80'000 / query.patterns.size()) + pattern;
    text += random.text(3000) + query.patterns.front();
    query.options.metric = Metric::hamming;  // Which the oracle is faster at.
    rows = oracle(query);
  }
  return repeats;
}

class Exact : public BackendTest {
 protected:
  // Each pattern that is planted must be found there, and is found nowhere else.
  static void expect_planted(Query query, std::size_t step) {
    std::vector<Row> expected;
    query.records = {""};
    query.options.resources = {.device = device(), .threads = 3};
    for (std::size_t pattern = 0; pattern < query.patterns.size(); pattern += step) {
      const std::string& text = query.patterns[pattern];
      const std::size_t start = query.records[0].size();
      query.records[0] += text + '-' + text.substr(0, text.size() - 1) + '-';
      expected.push_back({{.start = start, .end = start + text.size(), .pattern = static_cast<std::uint32_t>(pattern)},
                          text,
                          formatted("{}=", text.size())});
    }
    EXPECT_TRUE(finds(query, Carrier::memory, expected));
  }
};

TEST_P(Exact, AutomataTakeOverInRepeatsAndLoseNoHit) {
  static const std::vector<Repeat> kRepeats = make_repeats();
  for (auto [query, rows] : kRepeats) {
    query.options.resources = {.device = device(), .threads = 1};
    EXPECT_GT(rows.size(), query.patterns.size());
    for (const char* engine : {"auto", "literal", "literal-set", "aho-corasick:9"}) {
      if (GetParam() == "emulator" && engine[0] == 'l') continue;  // They are the same there.
      query.options.overrides = {.engine = engine, .hit_buffer = engine[0] == 'l' ? 1 + (rows.size() / 2) : 0};
      ASSERT_TRUE(finds(query, is_gpu() ? Carrier::gpu_memory : Carrier::memory, rows));
    }
    query.options.overrides = {};
    const Searcher searcher(patterns_of(query), query.options);
    EXPECT_GT(bytes_given_way(searcher, repeated(query.records[0], 300'000)), 0);
  }
}

TEST_P(Exact, OrdinaryTextNeedsNoAutomaton) {
  Random random(2);
  PatternList patterns;
  for (std::size_t count = 0; count < 300; ++count) patterns.add(random.text(random.between(4, 12), "etaoinshr"));
  const Searcher searcher(patterns, {.resources = {.device = device()}});
  EXPECT_EQ(bytes_given_way(searcher, random.text(100'000, "etaoinshr ")), 0);
}

// More keys than an emulated GPU's shared memory takes, and more patterns than one thread builds.
TEST_P(Exact, ALargeSet) {
  Random random(1);
  Query query;
  for (std::size_t count = 0; count < 70'000; ++count) query.patterns.push_back(random.text(12, "abcdefghijklmnop"));
  expect_planted(query, 97);
}

TEST_P(Exact, ALargeSetUnderOnePrefix) {
  Query query;
  for (std::size_t number = 0; number < 70'000; ++number)
    query.patterns.push_back(formatted("https://www.{:06}.org/", number));
  expect_planted(query, 97);
}

TEST_P(Exact, ANodeHasAChildForEveryByte) {
  Query query;
  for (int byte = 0; byte < 256; ++byte) query.patterns.push_back(formatted("<common>{}>", static_cast<char>(byte)));
  for (const char* engine : {"auto", "aho-corasick", "aho-corasick:1", "pfac"}) {
    query.options.overrides.engine = engine;
    expect_planted(query, 1);
  }
}

// So that walks of every kind share a vector: in wide and narrow nodes, in long labels, and at the text's end.
TEST_P(Exact, ManyWalksAtOnce) {
  const std::string letters("\0@AZ[`az{\xC1\xE1\xFF", 12);
  Random random(6);
  for (std::size_t round = 0; round < rounds(GetParam() == "emulator" ? 3 : 12); ++round) {
    Query query{.patterns = {random.text(3, letters)}, .records = {""}};
    while (query.patterns.size() < 120) {
      const std::string stem = query.patterns[random.below(std::min<std::size_t>(query.patterns.size(), 8))];
      query.patterns.push_back(stem + random.text(random.pick({1U, 1U, 1U, 7U, 8U, 9U, 16U, 75U}), letters));
    }
    for (const std::string& pattern : query.patterns) {
      query.ignoring_case.push_back(round % 3 == 1 || (round % 3 == 2 && random.one_in(2)));
      query.records[0] += random.mutate(pattern, random.below(2), false, letters);
    }
    query.options = {
        .metric = Metric::hamming, .resources = {.device = device()}, .overrides = {.engine = "literal-set"}};
    ASSERT_TRUE(finds(query, Carrier::memory, oracle(query))) << round;
  }
}

TEST_P(Exact, LengthsFromOneByteToManyKilobytes) {
  Random random(3);
  Query query{.patterns = {"!"}, .records = {}};
  for (std::size_t length = 6; length < 40'000; length += 1 + (length / 3))
    query.patterns.push_back('<' + random.text(length, "abcdefgh") + '>');
  for (const char* engine : {"auto", "shuffle", "aho-corasick"}) {
    query.options.overrides.engine = engine;
    expect_planted(query, GetParam() == "emulator" ? 3 : 1);
  }
}

WM_RUN_ON(all_backends(), Exact);

TEST(ExactPlans, OnAGpuTwoWordsAreASetAndTwoLettersAreNot) {
  const auto is_literal = [](const PatternList& patterns) {
    return std::holds_alternative<LiteralTable>(*Plan(patterns, {}).gpu_groups.at(0));
  };
  EXPECT_TRUE(is_literal({"language"}));
  EXPECT_TRUE(is_literal({"a", "b"}));
  EXPECT_FALSE(is_literal({"language", "standard"}));
}

TEST(ExactMemory, TablesThatDoNotFitAreRefused) {
  Random random(4);
  PatternList patterns;
  for (std::size_t count = 0; count < 50'000; ++count) patterns.add(random.text(12, "abcdefgh"));
  for (const char* engine : {"auto", "literal", "aho-corasick", "pfac", "horspool"}) {
    EXPECT_TRUE(is_refused(ErrorKind::memory, "raise --max-memory", [&] {
      const Searcher searcher(patterns, {.resources = {.max_memory = 4 * kMiB}, .overrides = {.engine = engine}});
    })) << engine;
  }
}

TEST(ExactMemory, AutomataShareOneLimit) {
  PatternList patterns;
  std::string text;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    patterns.add(std::string(20'000, letter));
    text += std::string(60'000, letter);
  }
  const auto count = [&](std::uint64_t limit) {
    return Searcher(patterns, {.resources = {.device = "cpu", .max_memory = limit}, .overrides = {.engine = "literal"}})
        .count(text);
  };
  EXPECT_EQ(count(8 * kMiB), 4 * 40'001);
  EXPECT_TRUE(is_refused(ErrorKind::memory, "automaton", [&] { count(3 * kMiB); }));  // Each needs 660 KB.
}

// A range whose ends do not fit is scanned in parts, each of which begins a pattern's length early.
TEST(ExactMemory, ALongPatternGetsALargerHitBuffer) {
  EXPECT_EQ(Sizes(Plan({std::string(8 * kMiB, 'a')}, {})).hit_buffer, 2 * kMiB);
}

TEST(ExactMemory, OnlyShortPatternsGoOnWithoutAnAutomatonThatDoesNotFit) {
  const SearchOptions options{.resources = {.device = "cpu", .max_memory = 2 * kMiB}};
  const auto with_run = [](std::size_t length) {
    Random random(5);
    PatternList patterns;
    patterns.add(std::string(length, 'a'));
    for (std::size_t count = 0; count < 300; ++count) patterns.add(random.text(100, "bcdefghijklmnopqrstuvwxyz"));
    return patterns;
  };
  const std::string text(200'000, 'a');
  const Searcher searcher(with_run(100), options);
  EXPECT_EQ(searcher.count(text), text.size() - 99);
  EXPECT_EQ(bytes_given_way(searcher, text), 0);
  EXPECT_TRUE(is_refused(ErrorKind::memory, "automaton for this search",
                         [&] { std::ignore = Searcher(with_run(1000), options).count(text); }));
}

}  // namespace
}  // namespace warpmatch::test
