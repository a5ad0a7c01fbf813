// Joins and matrices, against the plain table.
#include <gtest/gtest.h>

#include "compare/comparison.hpp"
#include "support/backend.hpp"
#include "support/distance_oracle.hpp"
#include "support/gpu_copy.hpp"
#include "support/refusal.hpp"

namespace warpmatch::test {
namespace {

// Families of close strings, with copies and empty ones.
List make_list(const Letters& letters, const std::vector<std::u32string>& ancestors, std::size_t count, Metric metric) {
  Random& random = letters.random;
  List list;
  for (; count > 0; --count)
    list.add(random.one_in(40) ? U""
                               : letters.mutate(ancestors[random.below(ancestors.size())], random.below(5), metric));
  return list;
}

std::vector<std::uint32_t> plain_matrix(const List& left, const List& right, const CompareOptions& options) {
  std::vector<std::uint32_t> costs;
  for (const std::u32string& one : left.texts()) {
    for (const std::u32string& other : right.texts())
      costs.push_back(std::min(plain_distance(one, other, options.metric), options.max_errors.value_or(1 << 30) + 1));
  }
  return costs;
}

void expect_same(const Links& found, const Links& expected) {
  ASSERT_EQ(found.offsets.size(), expected.offsets.size());
  for (std::size_t row = 0; row + 1 < found.offsets.size(); ++row) {
    const auto of_row = [&](const Links& links) {
      std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
      for (auto at = static_cast<std::size_t>(links.offsets[row]); std::cmp_less(at, links.offsets[row + 1]); ++at)
        pairs.emplace_back(links.right.at(at), links.cost.at(at));
      return pairs;
    };
    ASSERT_EQ(of_row(found), of_row(expected)) << "left string " << row;
  }
}

class Join : public BackendTest {
 protected:
  [[nodiscard]] static CompareOptions options_for(Metric metric) {
    return {.metric = metric, .alphabet = Alphabet::utf8, .resources = {.device = device(), .threads = 3}};
  }
};

TEST_P(Join, RandomListsAndOptions) {
  for (std::size_t seed = 0; seed < rounds(GetParam() == "emulator" ? 24 : 48); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    JoinOptions options{options_for(std::array{Metric::edit, Metric::indel, Metric::hamming}[seed % 3])};
    const Letters letters{random, random.pick<std::size_t>({2, 4, 26, 100, 200, 1000})};
    const auto longest = random.pick<std::size_t>({6, 12, 28, 70});
    std::vector<std::u32string> ancestors(random.between(3, 60));
    for (std::u32string& text : ancestors) text = letters.text(random.between(1, longest));
    const List left = make_list(letters, ancestors, random.pick<std::size_t>({1, 65, 140}), options.compare.metric);
    const List right = make_list(letters, ancestors, longest > 28 ? 130 : random.pick<std::size_t>({1, 32, 257, 513}),
                                 options.compare.metric);
    const std::size_t filters = random.between(1, 7);
    if ((filters & 1) != 0) options.compare.max_errors = random.pick({0U, 1U, 2U, 3U, 9U});
    if ((filters & 2) != 0) options.min_ratio = random.pick<Ratio>({{0, 1}, {1, 2}, {2, 3}, {9, 10}, {1, 1}});
    if ((filters & 4) != 0) options.top = random.pick({1U, 2U, 5U, 17U, 1000U});
    const bool is_self = random.one_in(3);
    const Links expected = plain_join(left, is_self ? nullptr : &right, options);
    for (const std::string engine : {"auto", "dense", "pairs", "pieces"}) {
      if ((engine == "pieces" && filters == 4) || (engine == "pairs" && GetParam() == "emulator" && seed > 5)) continue;
      SCOPED_TRACE(engine);
      options.compare.overrides = {engine, random.pick<std::size_t>({0, 0, 33}), random.pick<std::size_t>({0, 0, 500})};
      expect_same(
          join(left.column(), is_self ? std::nullopt : std::optional<warpmatch::Strings>(right.column()), options),
          expected);
    }
  }
}

// Enough right strings for each left one to keep several heaps.
TEST_P(Join, BestOfManyWithTies) {
  Random random(1);
  const Letters letters{random, 3};
  List left;
  List right;
  for (std::size_t count = 0; count < 9000; ++count)
    (count < 70 ? left : right).add(letters.text(random.between(3, 10)));
  const JoinOptions options{.compare = options_for(Metric::edit), .top = 3};
  expect_same(join(left.column(), right.column(), options), plain_join(left, &right, options));
}

TEST_P(Join, MatricesOfAnyMixOfLengths) {
  Random random(2);
  for (const auto& [metric, count] : {std::pair{Metric::edit, 4U}, {Metric::indel, 70'000U}, {Metric::edit, 300U}}) {
    const Letters letters{random, count};
    const std::u32string ancestor = letters.text(1100);
    std::array<List, 2> lists;
    for (List& list : lists) {
      for (const std::size_t size : {0U, 1U, 3U, 4U, 5U, 31U, 32U, 33U, 60U, 61U, 64U, 65U, 200U, 1024U, 1025U})
        list.add(letters.mutate(ancestor, 80, metric).substr(0, size));
    }
    CompareOptions options = options_for(metric);
    if (count > 300) lists[0].add(letters.all());
    for (const auto limit : {std::optional<std::uint32_t>(), std::optional(6U), std::optional(170U)}) {
      if (count > 300 && !limit) continue;
      options.max_errors = limit;
      std::vector<std::uint32_t> expected;
      for (const std::u32string& text : lists[0].texts()) {
        for (const std::u32string& other : lists[1].texts())
          expected.push_back(text.size() > 2000
                                 ? limit.value_or(0) + 1
                                 : std::min(plain_distance(text, other, metric), limit.value_or(9999) + 1));
      }
      for (const char* engine : {"auto", "dense"}) {
        options.overrides = {engine, random.pick<std::size_t>({0, 7})};
        EXPECT_EQ(distance_matrix(lists[0].column(), lists[1].column(), options), expected) << count << engine;
      }
    }
  }
}

TEST_P(Join, LongStringsAmongShortOnes) {
  Random random(3);
  const Letters letters{random, 4};
  const List list = make_list(letters, {letters.text(9), letters.text(10), letters.text(1024)}, 20, Metric::edit);
  for (JoinOptions options : {JoinOptions{.min_ratio = Ratio{995, 1000}}, JoinOptions{.top = 2}}) {
    options.compare = options_for(Metric::edit);
    options.compare.overrides.hit_buffer = options.top ? 8 : 0;
    expect_same(join(list.column(), std::nullopt, options), plain_join(list, nullptr, options));
  }
}

TEST_P(Join, HammingMatrixAndEmptyLists) {
  Random random(4);
  const Letters letters{random, 20};
  List list;
  for (std::size_t count = 0; count < 40; ++count) list.add(letters.text(37));
  const CompareOptions options = options_for(Metric::hamming);
  EXPECT_EQ(distance_matrix(list.column(), list.column(), options), plain_matrix(list, list, options));
  EXPECT_TRUE(distance_matrix(list.column(), Column{}, options).empty());
  EXPECT_TRUE(distances(Column{}, Column{}, options).empty());
  EXPECT_EQ(join(Column{}, list.column(), {.compare = options, .top = 1}), Links{});
  EXPECT_EQ(join(list.column(), Column{}, {.compare = options, .top = 1}).offsets, std::vector<std::int64_t>(41));
  list.add(letters.text(36));
  EXPECT_EQ(refusal_of([&] { std::ignore = distance_matrix(list.column(), list.column(), options); }),
            "hamming needs equal lengths, but left string 1 has 37 symbols and right string 41 has 36");
}

WM_RUN_ON(all_backends(), Join);

using JoinOnGpu = Join;

TEST_P(JoinOnGpu, TakesStringsAndAMatrixInItsMemory) {
  Random random(5);
  const Letters letters{random, 26};
  for (const std::size_t longest : {40U, 1030U}) {
    List list = make_list(letters, {letters.text(20)}, 40, Metric::edit);
    list.add(letters.text(longest));
    const auto [bytes, offsets] = list.column();
    const GpuCopy their_bytes(std::as_bytes(std::span(bytes)), 3);
    const GpuCopy their_offsets(std::as_bytes(offsets));
    const DeviceText resident{their_bytes.data<char>(), bytes.size(), their_offsets.data<std::int64_t>(),
                              offsets.size() - 1};
    CompareSummary summary;
    const CompareOptions options{.resources = {.device = "auto"}, .overrides = {.chunk_size = 30}, .summary = &summary};
    const std::vector<std::uint32_t> expected = plain_matrix(list, list, options);
    std::vector<std::uint32_t> costs(expected.size());
    const GpuCopy matrix(std::as_bytes(std::span(costs)));
    distance_matrix(resident, list.column(), {matrix.data<std::uint32_t>(), costs.size(), true}, options);
    gpu::Runtime::instance().device(0).read(costs.data(), matrix.data<char>(), costs.size() * sizeof costs[0]);
    EXPECT_EQ(costs, expected);
    ASSERT_EQ(summary.usage.devices.size(), 1);
    EXPECT_EQ(summary.usage.devices.front().name, "cuda:0");
    EXPECT_NE(refusal_of([&] {
                std::ignore = distances(resident, resident, {.resources = {.device = "cpu"}});
              }).find("the device is cpu"),
              std::string::npos);
  }
}

WM_RUN_ON(gpu_backends(), JoinOnGpu);

TEST(Joins, ShareTheirLeftStringsAmongGpus) {
  const Emulator emulator;
  Random random(6);
  const Letters letters{random, 26};
  const List list = make_list(letters, {letters.text(9)}, 75, Metric::edit);
  CompareSummary summary;
  const JoinOptions options{.compare = {.resources = {.device = "cuda:0,1"}, .summary = &summary}, .top = 2};
  expect_same(join(list.column(), std::nullopt, options), plain_join(list, nullptr, options));
  EXPECT_EQ(summary.usage.devices.size(), 2);
  EXPECT_EQ(distance_matrix(list.column(), list.column(), options.compare), plain_matrix(list, list, options.compare));
}

TEST(Joins, FallBackOnTheCpuUnderAutoWhereverAGpuFails) {
  const std::vector<std::int64_t> offsets{0, 7, 13};
  const warpmatch::Strings strings = Column{"sittingkitten", offsets};
  for (std::size_t calls = 0;; ++calls) {
    const Emulator emulator;
    CompareSummary summary;
    const CompareOptions options{.resources = {.device = "auto"}, .summary = &summary};
    compare::Comparison comparison(strings, nullptr, options);
    EXPECT_FALSE(comparison.prefers_gpu({.core_seconds = 0.001}));
    Emulator::fail_after(calls);
    const std::vector<Pair> pairs{{comparison.left()[0], comparison.left()[1], kNoLimit}};
    std::vector<u32> costs(1);
    comparison.run(comparison.prefers_gpu({.core_seconds = 1e6}), 0,
                   [&](Comparer& comparer) { comparer.fill_tables(pairs, costs); });
    comparison.finish();
    EXPECT_EQ(costs.front(), 3);
    EXPECT_EQ(summary.usage.devices.at(0).name, Emulator::has_failed() ? "cpu" : "cuda:0");
    if (!Emulator::has_failed()) break;
  }
}

TEST(Joins, StreamWhatWouldNotFitAndStopWhenAsked) {
  List list;
  for (std::size_t count = 0; count < 1000; ++count) list.add(U"same");
  JoinOptions options{.compare = {.max_errors = 0, .resources = {.device = "cpu", .max_memory = 1 << 20}}};
  EXPECT_NE(refusal_of([&] { std::ignore = join(list.column(), std::nullopt, options); }, ErrorKind::memory)
                .find("in batches"),
            std::string::npos);
  EXPECT_NE(refusal_of([&] { std::ignore = distance_matrix(list.column(), list.column(), options.compare); },
                       ErrorKind::memory)
                .find("this matrix"),
            std::string::npos);

  std::size_t links = 0;
  std::uint64_t done = 0;
  options.compare.progress = [&](std::uint64_t now, std::uint64_t total) { done = total == 1000 ? now : 0; };
  join(list.column(), std::nullopt, options, [&](const Links& batch) {
    EXPECT_EQ(batch.first_left, done);
    EXPECT_LT(batch.right.size(), 10'000);
    return (links += batch.right.size()) > 0;
  });
  EXPECT_EQ(std::pair(links, done), std::pair(std::size_t{499'500}, std::uint64_t{1000}));
  std::size_t batches = 0;
  join(list.column(), std::nullopt, options, [&](const Links&) { return ++batches < 2; });
  EXPECT_EQ(batches, 2);

  // The size of this one is known before any work.
  options.compare.max_errors.reset();
  options.top = 500;
  done = 0;
  EXPECT_NE(refusal_of([&] { std::ignore = join(list.column(), std::nullopt, options); }, ErrorKind::memory)
                .find("in batches"),
            std::string::npos);
  EXPECT_EQ(done, 0);
}

TEST(Joins, RefuseWhatMakesNoSense) {
  const std::vector<std::int64_t> offsets{0, 2, 1};
  const Column one{"ab", std::span(offsets).first(2)};
  const auto refusal = [&](const JoinOptions& options, Column column) {
    return refusal_of([&] { std::ignore = join(column, one, options); });
  };
  EXPECT_EQ(refusal({}, one), "a join needs at least one of -k, --min-ratio and --top");
  EXPECT_EQ(refusal({.top = 0}, one), "--top must be at least 1");
  EXPECT_EQ(refusal({.min_ratio = Ratio{3, 2}}, one), "the least ratio must be from 0 to 1, not 3/2");
  EXPECT_TRUE(refusal({.top = 1}, {"ab", offsets}).starts_with("record offsets must lie"));
  EXPECT_TRUE(refusal({.compare = {.overrides = {.engine = "myers"}}, .top = 1}, one)
                  .starts_with("there is no engine 'myers'"));
  EXPECT_EQ(refusal_of([&] { std::ignore = distances(one, Column{}); }),
            "the lists do not pair up: one has 1 records and the other 0");
  EXPECT_EQ(refusal_of([&] { distance_matrix(one, one, MatrixMemory{}); }),
            "the matrix has 1 costs, but room for 0 is given");
  EXPECT_EQ(refusal_of([] { Searcher({"a"}, {.metric = Metric::indel}); }),
            "a search takes the metric edit or hamming, not indel");
}

}  // namespace
}  // namespace warpmatch::test
