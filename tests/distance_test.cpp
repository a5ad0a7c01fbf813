// Distances and alignments of pairs, against the plain table.
#include <gtest/gtest.h>

#include "base/isa.hpp"
#include "plan/compare_tuning.hpp"
#include "support/backend.hpp"
#include "support/distance_oracle.hpp"

namespace warpmatch::test {
namespace {

constexpr std::array kMetrics{Metric::edit, Metric::indel, Metric::hamming};

class Distance : public BackendTest {
 protected:
  [[nodiscard]] static CompareOptions options_for(Metric metric, const std::string& engine = "auto") {
    return {.metric = metric,
            .alphabet = Alphabet::utf8,
            .resources = {.device = device(), .threads = 3},
            .overrides = {.engine = engine}};
  }

  void add(const std::u32string& left, const std::u32string& right, Metric metric) {
    left_.add(left);
    right_.add(right);
    expected_.push_back(left == right ? 0 : plain_distance(left, right, metric));
  }

  void check(const CompareOptions& options) const {
    std::vector<std::uint32_t> expected = expected_;
    for (std::uint32_t& cost : expected) cost = std::min(cost, options.max_errors.value_or(cost) + 1);
    EXPECT_EQ(distances(left_.column(), right_.column(), options), expected)
        << options.overrides.engine << ", k " << options.max_errors.value_or(0);
  }

  // They must be optimal, and those of one thread of the plainest CPU.
  void check_scripts(CompareOptions options) const {
    const std::vector<EditScript> scripts = edit_scripts(left_.column(), right_.column(), options);
    ASSERT_EQ(scripts.size(), expected_.size());
    for (std::size_t at = 0; at < scripts.size(); ++at) {
      ASSERT_EQ(scripts[at].cost, expected_[at]);
      EXPECT_EQ(fault_of(scripts[at], left_.texts()[at], right_.texts()[at], options.metric), "") << at;
    }
    const Isa isa = active_isa();
    set_active_isa(Isa::baseline);
    options.resources = {.device = "cpu", .threads = 1};
    EXPECT_TRUE(scripts == edit_scripts(left_.column(), right_.column(), options));
    set_active_isa(isa);
  }

  void clear() {
    left_ = right_ = {};
    expected_.clear();
  }

  List left_;
  List right_;
  std::vector<std::uint32_t> expected_;
};

TEST_P(Distance, KnownAnswers) {
  struct Known {
    std::string_view left;
    std::string_view right;
    CompareOptions options;
    EditScript script;
  };
  const std::vector<Known> cases{{"kitten", "sitting", {}, {3, "1X3=1X1=1D"}},
                                 {"kitten", "sitting", {.max_errors = 2}, {3, ""}},
                                 {"kitten", "sitting", {.max_errors = 0xFFFFFFFF}, {3, "1X3=1X1=1D"}},
                                 {"kitten", "sitting", {.metric = Metric::indel}, {5, "1I1D3=1I1D1=1D"}},
                                 {"karolin", "kathrin", {.metric = Metric::hamming}, {3, "2=3X2="}},
                                 {"", "", {}, {0, ""}},
                                 {"abc", "", {}, {3, "3I"}},
                                 {"", "abc", {.max_errors = 0}, {1, ""}},
                                 {"naïve", "naive", {}, {2, "2=1I1X2="}},
                                 {"naïve", "naive", {.alphabet = Alphabet::utf8}, {1, "2=1X2="}},
                                 {"Fox ÄΣ", "fOX äς", {.alphabet = Alphabet::utf8, .ignore_case = true}, {0, "6="}},
                                 {"Fox Ä", "fOX ä", {.ignore_case = true}, {1, "5=1X"}},
                                 {"a\xFF\xFEé", "a\xFF\xFDé", {.alphabet = Alphabet::utf8}, {1, "2=1X1="}},
                                 {"\xE9", "é", {.alphabet = Alphabet::utf8}, {1, "1X"}},
                                 {"acguN", "ACGTA", {.alphabet = Alphabet::dna}, {1, "4=1X"}}};
  for (auto [left, right, options, script] : cases) {
    options.resources.device = device();
    EXPECT_EQ(distance(left, right, options), script.cost) << left;
    const EditScript found = edit_script(left, right, options);
    EXPECT_EQ(std::pair(found.cost, found.cigar), std::pair(script.cost, script.cigar));
  }
}

// On both sides of each number of planes, and of each width of a symbol.
TEST_P(Distance, ManyShortPairsOfEveryAlphabet) {
  Random random(1);
  for (const std::size_t count : {2U, 4U, 5U, 9U, 32U, 33U, 128U, 129U, 256U, 257U, 65536U, 65537U}) {
    const Metric metric = kMetrics[random.below(3)];
    const Letters letters{random, count};
    clear();
    add(letters.all(), letters.all(), metric);
    for (std::size_t pair = 0; pair < 600; ++pair) {
      const std::u32string text = letters.text(random.below(70));
      add(text,
          metric != Metric::hamming && random.one_in(3) ? letters.text(random.below(70))
                                                        : letters.mutate(text, random.below(20), metric),
          metric);
    }
    const std::u32string longer = letters.text(1500);
    add(letters.mutate(longer, 700, metric), longer, metric);
    check(options_for(metric));
    check_scripts(options_for(metric));
  }
}

TEST_P(Distance, BothSidesOfEveryWordAndStrip) {
  Random random(2);
  for (const Metric metric : kMetrics) {
    const Letters letters{random, metric == Metric::edit ? 4U : 20U};
    clear();
    for (const std::size_t size : {1U, 32U, 64U, 128U, 512U, 1024U, 2048U}) {
      for (const std::size_t length : {size - 1, size, size + 1}) {
        const std::size_t other =
            metric == Metric::hamming ? length : random.pick({length, size, length / 2, std::size_t{1}});
        // The ends differ, so nothing is trimmed.
        const auto framed = [&](std::size_t all, char32_t frame) {
          return (frame + letters.text(all - std::min<std::size_t>(all, 2)) + frame).substr(0, all);
        };
        add(framed(length, U'@'), framed(other, U'A'), metric);
      }
    }
    for (const char* engine : {"auto", "band", "table"}) check(options_for(metric, engine));
    for (std::size_t at = 0; at < expected_.size(); ++at) {
      const auto text = [&](const List& list) {
        return list.column().bytes.substr(static_cast<std::size_t>(list.column().offsets[at]), list.texts()[at].size());
      };
      EXPECT_EQ(distance(text(left_), text(right_), options_for(metric)), expected_[at]);
    }
  }
}

TEST_P(Distance, FullVectorsOfTheLongestShortPairs) {
  Random random(3);
  const Letters letters{random, 4};
  for (const Metric metric : {Metric::edit, Metric::indel}) {
    clear();
    for (std::size_t pair = 0; pair < 50; ++pair)
      add(letters.text(1024 - random.below(3)), letters.text(1024 - random.below(9)), metric);
    add(std::u32string(1024, U'a'), std::u32string(1024, U'b'), metric);
    check(options_for(metric));
  }
}

// Those that are close are done by diagonals, and the rest as a vector.
TEST_P(Distance, ManyPairsJustTooLongToBeShort) {
  Random random(6);
  const Letters letters{random, 4};
  for (std::size_t pair = 0; pair < (GetParam() == "emulator" ? 20U : 290U); ++pair) {
    const std::u32string text = letters.text(pair < 2 ? 4096 + pair : random.between(1030, 1100));
    add(text, pair % 20 == 19 ? letters.mutate(text, 9, Metric::edit) : letters.text(random.between(30, 300)),
        Metric::edit);
  }
  CompareOptions options = options_for(Metric::edit);
  check(options);
  options.resources.max_memory = 2'000'000;  // Too little to sweep them all at once.
  options.overrides.engine = "table";
  check(options);
}

// So many are swept whole on a GPU, where fewer are met in the middle.
TEST_P(Distance, HundredsOfLongPairs) {
  Random random(7);
  const Letters letters{random, 4};
  for (std::size_t pair = 0; pair <= tuning::kGpuMostHalvedPairs; ++pair)
    add(U'@' + letters.text(tuning::kGpuLeastHalvedRows + random.below(99)) + U'@', letters.text(random.between(9, 40)),
        Metric::edit);
  check(options_for(Metric::edit, "table"));
  if (GetParam() != "emulator") check(options_for(Metric::edit));
}

// Edits that are spread, bunched at either end, or in long gaps; and repeats, which match on many diagonals.
TEST_P(Distance, LongPairsAtAndAroundTheirDistance) {
  for (std::size_t seed = 0; seed < rounds(GetParam() == "emulator" ? 5 : 10); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Metric metric = kMetrics[seed % 2];
    const Letters letters{random, random.pick<std::size_t>({2, 4, 4, 6, 60, 300})};
    std::u32string text = letters.text(random.between(3000, 7000));
    for (std::size_t at = 5; seed % 5 == 4 && at < text.size(); ++at) text[at] = text[at - 5];
    const std::size_t cut = random.between(500, 2000);
    const std::array others{letters.mutate(text, random.between(1, 900), metric), letters.text(cut) + text.substr(cut),
                            text.substr(1, text.size() - cut) + letters.text(cut / 2),
                            text.substr(cut) + letters.text(cut), letters.mutate(text, 300, metric).erase(cut, 250)};
    clear();
    add(text, others[seed % 5], metric);
    const std::uint32_t cost = expected_.front();
    for (const char* engine : {"auto", "band", "table", "diagonals"}) {
      if (engine == std::string_view("diagonals") && GetParam() == "emulator" && cost > 600) continue;
      CompareOptions options = options_for(metric, engine);
      check(options);
      for (const std::uint32_t limit : {cost - 1, cost}) {
        options.max_errors = limit;
        check(options);
      }
    }
    add(others[seed % 5], text, metric);
    check_scripts(options_for(metric));
  }
}

// Wide enough for threads to follow each other, and for more strips than the emulator has warps.
TEST_P(Distance, OnePairOnManyThreads) {
  Random random(4);
  const Letters letters{random, 4};
  add(letters.text(13'000), letters.text(12'500), Metric::edit);
  for (const char* engine : {"auto", "table"}) check(options_for(Metric::edit, engine));
}

// The distance is known without a table: each edit puts in a letter that the first string lacks.
TEST_P(Distance, LongAndSimilar) {
  Random random(5);
  const std::string text = random.text(GetParam() == "emulator" ? 20'000 : 500'000);
  for (const std::uint32_t edits : {7U, GetParam() == "emulator" ? 250U : 10'000U}) {
    std::string other;
    const std::size_t step = text.size() / edits;
    for (std::size_t edit = 0; edit < edits; ++edit)
      other += "N" + text.substr((edit * step) + (edit % 2), step - (edit % 2));
    other += text.substr(edits * step);
    EXPECT_EQ(distance(text, other, options_for(Metric::edit)), edits);
    EXPECT_EQ(distance(other, text, options_for(Metric::indel)), edits + (edits / 2));
  }
}

WM_RUN_ON(all_backends(), Distance);

// A band that is nearly wide enough costs as much as the one that then holds the distance.
TEST(Bands, ThatFailAreNarrowForEvenlySpreadEdits) {
  Random random(6);
  for (const std::size_t size : {20'000U, 30'000U, 45'000U}) {
    CompareSummary summary;
    const std::uint32_t cost =
        distance(random.text(size), random.text(size), {.resources = {.device = "cpu"}, .summary = &summary});
    constexpr std::string_view kBand = "a distance of up to ";
    std::vector<std::size_t> bands;
    for (std::size_t at = 0; (at = summary.explanation.find(kBand, at)) != std::string::npos;)
      bands.push_back(std::stoul(summary.explanation.substr(at += kBand.size())));
    ASSERT_GE(bands.size(), 2U);
    EXPECT_GE(bands.back(), cost);
    EXPECT_LT(bands.rbegin()[1], cost / 2) << size;
  }
}

}  // namespace
}  // namespace warpmatch::test
