// A test that is split among processes must lose no round.
#include "support/share.hpp"

#include <gtest/gtest.h>

namespace warpmatch::test {
namespace {

std::string rounds_of(const char* text) {
  Share share(text);
  std::string taken;
  for (const char round : std::string_view("abcdefg")) {
    if (share.takes_next()) taken += round;
  }
  return taken;
}

TEST(Share, DealsEachRoundOnce) {
  EXPECT_EQ(rounds_of("1/3"), "adg");
  EXPECT_EQ(rounds_of("2/3"), "be");
  EXPECT_EQ(rounds_of("3/3"), "cf");
  for (const char* whole : {"1/1", ""}) EXPECT_EQ(rounds_of(whole), "abcdefg");
}

TEST(Share, IsEmptyUntilItsFirstRound) {
  Share share("2/3");
  EXPECT_FALSE(share.was_empty());  // A test without rounds runs in full.
  EXPECT_FALSE(share.takes_next());
  EXPECT_TRUE(share.was_empty());
  EXPECT_TRUE(share.takes_next());
  EXPECT_FALSE(share.was_empty());
}

TEST(Share, RefusesWhatIsNone) {
  for (const char* text : {"0/3", "4/3", "-1/3", "1/0", "1", "1/", "1-3", "1/3x"}) {
    EXPECT_THROW(rounds_of(text), cli::UsageError) << text;
  }
}

}  // namespace
}  // namespace warpmatch::test
