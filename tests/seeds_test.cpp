// That the seeds lose nothing, and give way where they would be slow.
#include <algorithm>
#include <set>

#include "base/formatted.hpp"
#include "gpu/seed_triples.hpp"
#include "plan/plan.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

// Every text within `edits` of the pattern, whose new letters are among `letters`.
std::set<std::string> neighbourhood(const std::string& pattern, unsigned edits, Metric metric,
                                    std::string_view letters) {
  std::set<std::string> texts{pattern};
  for (; edits > 0; --edits) {
    for (const std::string& text : std::set(texts)) {
      for (std::size_t at = 0; at <= text.size(); ++at) {
        for (const char letter : letters) {
          if (at < text.size()) texts.insert(std::string(text).replace(at, 1, 1, letter));
          if (metric == Metric::edit) texts.insert(std::string(text).insert(at, 1, letter));
        }
        if (metric == Metric::edit) texts.insert(std::string(text).erase(at, 1));
      }
    }
  }
  return texts;
}

class Seeds : public BackendTest {
 protected:
  // With pieces of every allowance that suits k, and with the NFA.
  static void expect_oracles_hits(Query query) {
    query.options.resources = {.device = device(), .threads = 1};
    const std::vector<Row> expected = oracle(query);
    ASSERT_FALSE(expected.empty());
    std::vector<std::string> engines{"nfa"};
    for (unsigned allowance = 0; allowance <= std::min(query.options.max_errors, 3U); ++allowance)
      engines.push_back(formatted("seed:{}", allowance));
    for (const std::string& engine : engines) {
      query.options.overrides.engine = engine;
      const Searcher searcher(PatternList(query.patterns), query.options);
      ASSERT_NE(searcher.explain().find("engine: " + engine.substr(0, 4)), std::string::npos);
      std::string bytes;
      std::vector<std::int64_t> offsets{0};
      for (const std::string& record : query.records) offsets.push_back(std::ssize(bytes += record));
      ASSERT_EQ(to_strings(rows_of(searcher, Column{bytes, offsets})), to_strings(expected))
          << engine << " for " << query.patterns.front() << " with k " << query.options.max_errors;
    }
  }

  static SearchOptions all_ends(unsigned errors, Metric metric, Alphabet alphabet = Alphabet::dna) {
    return {.max_errors = errors,
            .metric = metric,
            .alphabet = alphabet,
            .strand = Strands::forward,
            .report = Report::ends};
  }
};

// Each text of ten letters A and C is somewhere in the output of this shift register.
TEST_P(Seeds, FindEverySmallPatternInEverySmallText) {
  std::string text(10, 'C');
  for (std::size_t at = 0; at < 1023; ++at) text += text[at] != text[at + 3] ? 'C' : 'A';
  text += std::string(10, 'A');
  for (unsigned errors = 1; errors <= 3; ++errors) {
    Query query{{}, {text}, all_ends(errors, Metric::edit)};
    const std::size_t length = GetParam() == "emulator" ? 4 : 3 + errors;
    for (std::size_t bits = 0; bits < std::size_t{1} << length; ++bits) {
      query.patterns.emplace_back();
      for (std::size_t i = 0; i < length; ++i) query.patterns.back() += (bits >> i) % 2 == 0 ? 'A' : 'C';
    }
    expect_oracles_hits(query);
    query.options.metric = Metric::hamming;
    expect_oracles_hits(query);
  }
}

// Each is a record, so every error also meets a record's edge.
TEST_P(Seeds, FindEveryTextWithinKOfAPattern) {
  struct Family {
    std::string pattern;
    unsigned errors;
    Alphabet alphabet;
    std::string_view letters;
  };
  for (const auto& [pattern, errors, alphabet, letters] : {Family{"GATTACAGCRTGCAN", 1, Alphabet::dna, "ACGTNR"},
                                                           {"GAGTCCGAGCAG", 2, Alphabet::dna, "ACGT"},
                                                           {"GATCCTGA", 3, Alphabet::dna, "AT"},
                                                           {"pigeonhole", 2, Alphabet::bytes, "eu"}}) {
    for (const Metric metric : {Metric::edit, Metric::hamming}) {
      const std::set<std::string> texts = neighbourhood(pattern, errors, metric, letters);
      expect_oracles_hits({{pattern}, {texts.begin(), texts.end()}, all_ends(errors, metric, alphabet)});
    }
  }
}

// The errors are bunched at one place, or spread as evenly as can be, and slide over every edge of a piece.
TEST_P(Seeds, FindErrorsAtEveryPosition) {
  Random random(1);
  for (const auto& [length, errors] : {std::pair{23U, 3U}, {20U, 4U}, {23U, 5U}, {40U, 6U}, {70U, 2U}}) {
    const std::string pattern = random.text(length);
    Query query{{pattern}, {}, all_ends(errors, Metric::edit)};
    for (std::size_t first = 0; first < length; first += GetParam() == "emulator" ? 5 : 1) {
      for (const std::size_t step : {1U, length / (errors + 1), length / errors}) {
        for (const std::string_view change : {"", "-", "-*"}) {
          std::vector<std::string> letters;
          for (const char letter : pattern) letters.emplace_back(1, letter);
          for (std::size_t error = 0; error < errors; ++error) {
            std::string& letter = letters[(first + (error * step)) % length];
            const char other = letter == "A" ? 'C' : 'A';
            letter = change.empty() ? "" : other + (change == "-" ? "" : letter);
          }
          query.records.push_back(random.text(first % 3));
          for (const std::string& letter : letters) query.records.back() += letter;
        }
      }
    }
    expect_oracles_hits(query);
    query.options.metric = Metric::hamming;
    expect_oracles_hits(query);
  }
}

TEST_P(Seeds, FindPatternsWithRunsOfAmbiguousLetters) {
  Random random(1);
  Query query{{}, {}, all_ends(2, Metric::edit)};
  for (const std::string pattern :
       {"NNNNNNGATTACAGGCTCAT", "CCGTAGGCTCATNNNNNNNN", "ACGTTNNNNNNNGGCTCATTGCANNNNNNAC", "AYCRTWGKCMTSAYGRTWCK"}) {
    query.patterns.push_back(pattern);
    for (int copy = 0; copy < 10; ++copy)
      query.records.push_back(random.text(5) + random.mutate(pattern, 2, true) + random.text(5));
  }
  expect_oracles_hits(query);
}

// A piece that has lost letters has a key that sticks out of the text.
TEST_P(Seeds, FindMatchesCutOffByTheTextsEdges) {
  const std::string pattern = "GTCTGCCGTGGCTCGT";
  for (std::size_t cut = 0; cut <= 3; ++cut) {
    for (const std::string& text : {pattern.substr(cut), pattern.substr(0, pattern.size() - cut)})
      expect_oracles_hits({{pattern}, {text}, all_ends(3, Metric::edit)});
  }
}

// So many that a GPU looks three positions up at once. Most plants have k errors, so a single key must find them.
TEST_P(Seeds, FindManyGuidesAtEveryOffset) {
  Random random(1);
  for (const auto& [count, length] : {std::pair{200, 20U}, {600, 23U}, {1800, 24U}}) {
    Query query{{}, {""}, all_ends(3, Metric::edit)};
    query.options.resources = {.device = device(), .threads = 3};
    query.options.overrides.engine = "seed:1";
    for (int made = 0; made < count; ++made) query.patterns.push_back(random.text(length));
    while (query.records[0].size() < 4000)
      query.records[0] += random.mutate(query.patterns[random.below(query.patterns.size())], 3, true);
    const PatternList patterns(query.patterns);
    const Plan plan(patterns, query.options);
    const auto& table = std::get<SeedTable>(*plan.gpu_groups.at(0));
    ASSERT_EQ(table.choice.shape.key_length, length / 2);
    const Workshop workshop{plan.budget, plan.bytes_claimed(), 1, nullptr};
    ASSERT_TRUE(gpu::SeedTriples::suit(table, workshop));
    EXPECT_FALSE(gpu::SeedTriples::suit(table, workshop.after(plan.budget.limit() - workshop.used)));
    EXPECT_EQ(to_strings(rows_of(Searcher(patterns, query.options), query.records[0])), to_strings(oracle(query)));
  }
}

TEST_P(Seeds, GiveWayToAScanOnlyInRepeats) {
  Random random(1);
  Query query{{random.text(23)}, {random.text(3000)}, all_ends(3, Metric::edit)};
  query.options.resources = {.device = device(), .threads = 1};
  for (int count = 0; count < 200; ++count) query.patterns.push_back(std::string(12, 'A') + random.text(11, "CGT"));
  for (const bool is_poly_a : {false, true}) {
    if (is_poly_a) query.records[0].assign(3000, 'A');
    query.records[0] += query.patterns[is_poly_a ? 7 : 0];
    const Searcher searcher(PatternList(query.patterns), query.options);
    EXPECT_EQ(to_strings(rows_of(searcher, query.records[0])), to_strings(oracle(query)));
    EXPECT_EQ(searcher.usage().devices.at(0).bytes_too_repetitive > 0, is_poly_a);
  }
}

WM_RUN_ON(all_backends(), Seeds);

std::string explain(std::size_t count, std::size_t length, unsigned errors, Resources resources = {},
                    std::string pam = "") {
  Random random(1);
  PatternList patterns;
  for (; count > 0; --count) patterns.add(random.text(length));
  return Searcher(patterns, {.max_errors = errors,
                             .alphabet = Alphabet::dna,
                             .pam = std::move(pam),
                             .resources = std::move(resources)})
      .explain();
}

TEST(Planner, ChoosesByTheShapeOfTheSearch) {
  using testing::IsSubstring;
  EXPECT_PRED_FORMAT2(IsSubstring, "engine: nfa", explain(1, 12, 2));
  EXPECT_PRED_FORMAT2(IsSubstring, "engine: seed for 2000 patterns: 2 pieces with errors <= 1", explain(1000, 23, 3));
  EXPECT_PRED_FORMAT2(IsSubstring, "51 pieces with errors <= 0", explain(1, 1024, 50));
  EXPECT_PRED_FORMAT2(IsSubstring, "engine: myers", explain(16, 100, 40));
}

TEST(Planner, PrefersASlowerEngineToExceedingTheMemory) {
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "2 pieces", explain(1000, 23, 3, {.max_memory = 2 << 20}));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "engine: nfa",
                      explain(10000, 23, 3, {.device = "cpu", .max_memory = 2 << 20}));
}

TEST(Planner, BuildsNoIndexThatTheTextCannotRepay) {
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "seed", explain(1000, 23, 5, {.expected_text = 100}));
}

TEST(Planner, LeavesALooseEndOutOfTheSeeds) {
  for (const char* pam : {"NNGRRT", "NNNNGATT"})
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "keys of 10 symbols", explain(1000, 20, 3, {}, pam));
}

TEST(Planner, KeepsShortAndAmbiguousPatternsFromSpoilingTheSeedsOfOthers) {
  Random random(1);
  PatternList patterns{"ACGTAC", "ACGTNNNNNNNNNNNNACGTACG"};
  for (int count = 0; count < 1000; ++count) patterns.add(random.text(23));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "seed for 2000 patterns: 2 pieces",
                      Searcher(patterns, {.max_errors = 3, .alphabet = Alphabet::dna}).explain());
}

}  // namespace
}  // namespace warpmatch::test
