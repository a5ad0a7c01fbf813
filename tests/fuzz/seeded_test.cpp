// A short run of each fuzz target, on its seeds and on seeded changes to them.
#include <gtest/gtest.h>

#include "fuzz/target.hpp"
#include "support/random.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch::test::fuzz {
namespace {

std::string changed(std::string input, const std::string& other, Random& random) {
  for (std::size_t changes = random.between(1, 3); changes > 0; --changes) {
    const std::string part = random.one_in(3) ? std::string(random.below(2), static_cast<char>(random.below(256)))
                                              : other.substr(random.below(other.size()), random.between(1, 8));
    input.replace(random.below(input.size() + 1), random.one_in(2) ? part.size() : random.below(4), part);
  }
  return input;
}

using Fuzz = testing::TestWithParam<const Target*>;

TEST_P(Fuzz, FindsNothingNearItsSeeds) {
  const std::vector<std::string> seeds = GetParam()->seeds();
  Random random(1);
  for (std::size_t round = 0; round < rounds(GetParam() == &kEngines ? 400 : 3000); ++round) {
    std::string input = seeds[round % seeds.size()];
    if (round >= seeds.size()) input = changed(input, seeds[random.below(seeds.size())], random);
    ASSERT_NO_THROW(GetParam()->run(Bytes(input))) << escape(input);
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Fuzz, testing::ValuesIn(all_targets().begin(), all_targets().end()),
                         [](const auto& target) { return std::string(target.param->name); });

}  // namespace
}  // namespace warpmatch::test::fuzz
