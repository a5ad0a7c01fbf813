// The driver and the simulated chips, against the library.
#include <gtest/gtest.h>

#include "host/driver.hpp"
#include "host/model.hpp"
#include "simulator/simulator.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"
#include "warpmatch/compare.hpp"

namespace warpmatch::test {
namespace {

using array::design_named;
using array::Simulator;
using Costs = std::vector<std::uint64_t>;
using Texts = std::vector<std::pair<std::string, std::string>>;

Costs by_chain(array::Link& link, const array::Shape& shape, const Texts& texts) {
  std::vector<array::Pair> pairs;
  for (const auto& [left, right] : texts) pairs.push_back({left, right});
  return array::distances(link, shape, pairs);
}

Costs by_chain(Simulator& chain, const Texts& texts) { return by_chain(chain, chain.shape(), texts); }

Costs by_library(const Texts& texts) {
  Costs costs;
  for (const auto& [left, right] : texts) costs.push_back(distance(left, right, {.resources = {.device = "cpu"}}));
  return costs;
}

std::uint64_t by_model(const array::Shape& shape, const Texts& texts) {
  std::vector<array::Lengths> lengths;
  for (const auto& [left, right] : texts) lengths.push_back({left.size(), right.size()});
  return array::modelled_cycles(shape, lengths);
}

std::string first_bytes(std::size_t count) {
  std::string bytes;
  while (bytes.size() < count) bytes += static_cast<char>(255 - bytes.size());
  return bytes;
}

// Often at or beside a whole number of passes or words, and long enough for each of a pass's three limits.
Texts random_pairs(Random& random, const array::Shape& shape, std::size_t count) {
  const auto length = [&] {
    const std::size_t step = random.pick({shape.all_rows(), shape.columns, shape.all_rows() * shape.columns / 2});
    return random.one_in(2) ? random.below(3 * step + 20) : random.between(1, 3) * step + random.below(3) - 1;
  };
  Texts texts;
  while (texts.size() < count) {
    const std::string letters = first_bytes(random.pick<std::size_t>({1, 2, 4, 1U << shape.letter_bits}));
    const std::string left = random.text(random.one_in(12) ? 0 : length(), letters);
    texts.emplace_back(
        left, random.one_in(3) ? random.mutate(left, random.below(20), true, letters) : random.text(length(), letters));
  }
  return texts;
}

// Hands on to a simulator, and interferes once, after so many exchanges.
class Meddler : public array::Link {
 public:
  Meddler(Simulator& chain, std::size_t wait, std::function<void()> meddle)
      : chain_(chain), wait_(wait), meddle_(std::move(meddle)) {}
  void reset() override { chain_.reset(); }
  Moved exchange(std::span<const array::Word> outgoing, std::span<array::Word> incoming) override {
    if (wait_-- == 0) meddle_();
    return chain_.exchange(outgoing, incoming);
  }

 private:
  Simulator& chain_;
  std::size_t wait_;
  std::function<void()> meddle_;
};

class Chain : public testing::TestWithParam<const char*> {
 protected:
  const array::Design& design_ = design_named(GetParam());
  bool is_small_ = design_.shape.all_rows() < 50;
  Random random_{7};
};

INSTANTIATE_TEST_SUITE_P(Designs, Chain, testing::Values("least", "odd", "ice40", "bytes", "cube"),
                         [](const auto& design) { return design.param; });

TEST_P(Chain, EqualsTheLibraryInExactlyTheModelsCycles) {
  for (std::size_t round = 0; round < rounds(is_small_ ? 150 : 10); ++round) {
    Simulator chain(design_, random_.between(1, is_small_ ? 5 : 2), {}, round);
    const Texts texts = random_pairs(random_, chain.shape(), random_.between(1, 4));
    ASSERT_EQ(by_chain(chain, texts), by_library(texts)) << "round " << round;
    ASSERT_EQ(chain.cycles(), by_model(chain.shape(), texts)) << "round " << round;
  }
}

TEST_P(Chain, LosesNothingWhenEveryLinkStalls) {
  std::uint64_t lost_cycles = 0;
  for (std::size_t round = 0; round < rounds(is_small_ ? 60 : 6); ++round) {
    const auto stalls = random_.pick<array::Stalls>({{2, 1}, {10, 8}, {150, 400}});  // The last fills the queues.
    Simulator chain(design_, random_.between(1, is_small_ ? 4 : 2), stalls, round);
    const Texts texts = random_pairs(random_, chain.shape(), random_.between(1, 3));
    ASSERT_EQ(by_chain(chain, texts), by_library(texts)) << "round " << round;
    lost_cycles += chain.cycles() - by_model(chain.shape(), texts);
  }
  EXPECT_GT(lost_cycles, 1000);
}

TEST_P(Chain, StartsAfreshAfterAResetInMidRun) {
  Simulator chain(design_, 2, {8, 30});
  const std::size_t rows = chain.shape().all_rows();
  const Texts broken_off{{random_.text(4 * rows), random_.text(4 * rows)}};
  for (std::size_t round = 0; round < rounds(is_small_ ? 40 : 4); ++round) {
    Meddler link(chain, random_.below(4 * rows), [] { throw std::range_error("broken off"); });
    ASSERT_THROW((void)by_chain(link, chain.shape(), broken_off), std::range_error);
    const Texts texts = random_pairs(random_, chain.shape(), 2);
    ASSERT_EQ(by_chain(chain, texts), by_library(texts)) << "round " << round;
  }
}

TEST(Chips, OneThatIsResetAloneIsAnErrorAndNoWrongAnswer) {
  Random random(3);
  Simulator chain(design_named("odd"), 3, {6, 5});
  const Texts texts{{random.text(300), random.text(400)}};
  for (std::size_t round = 0; round < rounds(30); ++round) {
    Meddler link(chain, random.between(1, 300), [&] { chain.upset(round % 3 == 0 ? 0 : random.below(3)); });
    try {
      // Until the greeting has reached it, a chip has nothing to lose.
      EXPECT_EQ(by_chain(link, chain.shape(), texts), by_library(texts));
      EXPECT_NE(round % 3, 0);
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::device);
    }
  }
  EXPECT_EQ(by_chain(chain, texts), by_library(texts));
}

TEST(Chips, EveryPairOfLengthsUpToThreePasses) {
  Random random(5);
  Simulator chain(design_named("least"), 4);
  for (std::size_t left = 0; left <= 13; ++left) {
    for (std::size_t right = 0; right <= 60; ++right) {
      const Texts texts{{random.text(left), random.text(right)}};
      ASSERT_EQ(by_chain(chain, texts), by_library(texts)) << left << " x " << right;
      if (left * right > 0) {
        ASSERT_EQ(chain.cycles(), by_model(chain.shape(), texts)) << left << " x " << right;
      }
    }
  }
}

TEST(Chips, EmptyStringsTakeNoCycles) {
  Simulator chain(design_named("odd"), 1);
  EXPECT_EQ(by_chain(chain, {}), Costs{});
  EXPECT_EQ(by_chain(chain, {{"", ""}, {"abc", ""}, {"", "abcd"}}), (Costs{0, 3, 4}));
  EXPECT_EQ(chain.cycles(), 0);
}

// Insulin's B chain in humans and in pigs, and two translations of Genesis.
TEST(Chips, RealStrings) {
  const std::string king_james =
      "In the beginning God created the heaven and the earth. And the earth was without form, and void; and darkness "
      "was upon the face of the deep. And the Spirit of God moved upon the face of the waters.";
  const std::string douay_rheims =
      "In the beginning God created heaven, and earth. And the earth was void and empty, and darkness was upon the "
      "face of the deep; and the spirit of God moved over the waters.";
  const Texts texts{{"FVNQHLCGSHLVEALYLVCGERGFFYTPKT", "FVNQHLCGSHLVEALYLVCGERGFFYTPKA"},
                    {king_james, douay_rheims},
                    {"kitten", "sitting"}};
  for (const char* name : {"cube", "bytes", "ice40"}) {
    Simulator chain(design_named(name), 1);
    EXPECT_EQ(by_chain(chain, texts), (Costs{1, by_library(texts)[1], 3})) << name;
  }
}

TEST(Chips, OnlyLettersThatBothStringsHaveNeedTheirOwnCodes) {
  Simulator chain(design_named("least"), 2);
  const Texts texts{{"the quick brown fox", "JUMPS_oVER_THE_LAZY_DOGs"}, {"ACGT", "TGCA"}, {"ACGNN", "GCA"}};
  EXPECT_EQ(by_chain(chain, texts), by_library(texts));
  EXPECT_EQ(refusal_of([&] { return by_chain(chain, {{"a", "b"}, {"ACGTN", "TGCA"}}); }),
            "pair 2 needs letters of 3 bits, and the chain's have 2");
}

TEST(Chips, AShapeThatIsNotTheChainsIsAnError) {
  Random random(9);
  Simulator chain(design_named("odd"), 1);
  const Texts texts{{random.text(100), random.text(100)}};
  const auto refusal_with = [&](std::uint64_t array::Shape::* size, std::uint64_t value,
                                ErrorKind kind = ErrorKind::device) {
    array::Shape shape = chain.shape();
    shape.*size = value;
    return refusal_of([&] { return by_chain(chain, shape, texts); }, kind);
  };
  EXPECT_TRUE(refusal_with(&array::Shape::chips, 4).starts_with("the chain returned a wrong word"));
  EXPECT_TRUE(refusal_with(&array::Shape::columns, 2).starts_with("the chain is silent"));
  EXPECT_TRUE(refusal_with(&array::Shape::letter_bits, 3).starts_with("the chain is silent"));
  EXPECT_EQ(refusal_with(&array::Shape::columns, 10, ErrorKind::request), "no chain has that shape");
  EXPECT_EQ(refusal_with(&array::Shape::units, 0, ErrorKind::request), "no chain has that shape");
}

TEST(Chips, FiveHundredAndTwelveStayBusyOnAMillionLetters) {
  array::Shape shape = design_named("cube").shape;
  shape.chips = 512;
  const array::Lengths pair[] = {{1'000'000, 1'000'000}};
  EXPECT_GE(array::busy_share(shape, pair, array::modelled_cycles(shape, pair)), 0.9);
}

}  // namespace
}  // namespace warpmatch::test
