// The library's promises beyond the hits: sinks, sharing, limits and refusals.
#include <sys/mman.h>

#include <thread>

#include "search/sizes.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

class Searching : public BackendTest {
 protected:
  static SearchOptions in_small_chunks(SearchOptions options = {}) {
    options.resources = {.device = device(), .threads = 4};
    options.overrides.chunk_size = 1000;
    return options;
  }
};

TEST_P(Searching, ASinkCanStop) {
  int calls = 0;
  Searcher({"a"}, in_small_chunks()).find(std::string(50000, 'a'), [&](auto) { return ++calls < 2; });
  EXPECT_EQ(calls, 2);
}

TEST_P(Searching, WhatASinkThrowsComesOutAndHarmsNothing) {
  const Searcher searcher({"a"}, in_small_chunks());
  const std::string text(20000, 'a');
  EXPECT_THROW(searcher.find(text, [](auto) -> bool { throw std::domain_error("sink"); }), std::domain_error);
  EXPECT_EQ(searcher.count(text), text.size());
}

TEST_P(Searching, ThreadsShareASearcher) {
  const Query query{{"ACGTAC", "TTGACA"}, {Random(1).text(9000)}, in_small_chunks({.max_errors = 1})};
  const Searcher searcher(PatternList(query.patterns), query.options);
  std::array<std::vector<Row>, 4> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (auto& rows : results) threads.emplace_back([&] { rows = rows_of(searcher, query.records[0]); });
  }
  for (const auto& rows : results) EXPECT_EQ(to_strings(rows), to_strings(oracle(query)));
}

TEST_P(Searching, DenseHitsPassThroughABufferOfOne) {
  for (const unsigned errors : {0U, 2U}) {
    Query query{{"aaaa", "aaaa", "aaab"}, {std::string(150, 'a') + "baab"}, in_small_chunks({.max_errors = errors})};
    query.options.overrides.hit_buffer = 1;
    EXPECT_TRUE(finds(query, Carrier::memory, oracle(query)));
  }
}

TEST_P(Searching, ManyRowsStayInOrder) {
  constexpr std::size_t kLetters = 150000;
  std::string expected;
  for (std::size_t i = 0; i < kLetters; ++i) {
    expected.append(".\t").append(std::to_string(i)).append("\t").append(std::to_string(i + 1)).append("\ta\t0\t.\n");
  }
  std::string rows;
  const Searcher searcher({"a"}, {.resources = {.device = device(), .threads = 4}, .overrides = {.chunk_size = 60000}});
  searcher.write_rows(std::string(kLetters, 'a'), RowFormat::bed, [&](std::string_view part) {
    rows += part;
    return true;
  });
  EXPECT_TRUE(rows == expected);
}

TEST_P(Searching, AColumnMayBeASlice) {
  const std::vector<std::int64_t> offsets{3, 6, 8};
  EXPECT_EQ(to_strings(rows_of(Searcher({"ab"}, in_small_chunks()), Column{"ababab_ab", offsets})),
            std::vector<std::string>{"0 0 . 1 3 0 2="});
}

TEST_P(Searching, UsageNamesTheDeviceThatScanned) {
  const Searcher searcher({"b"}, in_small_chunks());
  EXPECT_EQ(searcher.count(std::string(4321, 'a')), 0);
  ASSERT_EQ(searcher.usage().devices.size(), 1);
  EXPECT_EQ(searcher.usage().devices[0].name, is_gpu() ? "cuda:0" : "cpu");
  EXPECT_EQ(searcher.usage().devices[0].bytes, 4321);
}

TEST_P(Searching, TellsAnObserverOfEachRecordAndOfProgress) {
  const std::vector<std::int64_t> offsets{0, 25, 25, 26, 40};
  const std::string text(40, 'a');
  const Searcher searcher(
      {"b"}, {.window = {2, 4}, .resources = {.device = device(), .threads = 3}, .overrides = {.chunk_size = 10}});
  std::string records;
  std::string progress;
  const Observer observer{[&](std::uint64_t done, auto total) {
                            progress += std::to_string(done) + "/" + std::to_string(total.value_or(0)) + " ";
                          },
                          [&](std::string_view name, std::uint64_t length) {
                            records.append(name).append(":" + std::to_string(length) + " ");
                          }};
  EXPECT_EQ(searcher.count(Column{text, offsets}, observer), 0);
  EXPECT_EQ(records, "1:25 3:1 4:14 ");
  EXPECT_EQ(progress, "10/40 20/40 30/40 40/40 ");
  EXPECT_THROW((void)searcher.count(text, {[](auto, auto) { throw std::range_error("cancelled"); }}), std::range_error);
}

WM_RUN_ON(all_backends(), Searching);

TEST(Searcher, WorksInAForkedChild) {
  const Searcher searcher({"a"}, {.resources = {.device = "cpu", .threads = 3}, .overrides = {.chunk_size = 10}});
  ASSERT_EQ(searcher.count(std::string(500, 'a')), 500);
  EXPECT_TRUE(holds_in_child([&] { return searcher.count(std::string(500, 'a')) == 500; }));
}

TEST(Searcher, RefusesWhatItCannotSearch) {
  const std::vector<std::tuple<std::string, SearchOptions, std::string>> requests{
      {"", {}, "is empty"},
      {"abc", {.max_errors = 3}, "less than its length"},
      {"abc", {.max_errors = 65536}, "above the limit"},
      {"ACXT", {.alphabet = Alphabet::dna}, "'X', which is not an IUPAC"},
      {"a\x1B[2J", {.alphabet = Alphabet::dna}, "'a\\x1b[2J'"},
      {"\xFF", {.alphabet = Alphabet::utf8}, "not valid UTF-8"},
      {"né", {.max_errors = 2, .alphabet = Alphabet::utf8}, "less than its length, 2"},
      {"abc", {.pam = "NGG"}, "only DNA has a PAM"},
      {"ACG", {.max_errors = 3, .alphabet = Alphabet::dna, .pam = "NGG"}, "less than its length, 3"},
      {"ACG", {.alphabet = Alphabet::dna, .pam = "5'-NGG"}, "IUPAC"},
      {"abc", {.window = {5, 5}}, "empty in every record"},
      {"abc", {.window = {-8, 0}}, "empty in every record"},
      {"abc", {.window = {INT64_MIN}}, "beyond the limit"},
      {std::string(40, 'a'), {.max_errors = 32, .overrides = {.engine = "nfa"}}, "at most 31"},
      {"abc", {.strand = Strands::reverse}, "only DNA"},
      {"abc", {.resources = {.device = "tpu"}}, "no device 'tpu'"},
      {"abc", {.resources = {.device = "cuda:0,"}}, "no device"},
      {"abc", {.resources = {.threads = 5000}}, "above the limit"},
      {"abc", {.overrides = {.engine = "fast"}}, "no engine 'fast'"},
      {"abc", {.max_errors = 1, .overrides = {.engine = "literal"}}, "only exact"}};
  for (const auto& request : requests) {
    EXPECT_TRUE(is_refused(ErrorKind::request, std::get<2>(request),
                           [&] { const Searcher searcher({std::get<0>(request)}, std::get<1>(request)); }));
  }
}

TEST(Searcher, RefusesWrongOffsets) {
  for (const std::vector<std::int64_t>& offsets : {std::vector<std::int64_t>{0, 4}, {-1, 2}, {0, 2, 1}}) {
    EXPECT_TRUE(
        is_refused(ErrorKind::request, "offsets", [&] { (void)Searcher({"a"}).count(Column{"abc", offsets}); }));
  }
}

TEST(Searcher, KeepsWithinItsMemory) {
  const std::string text(200000, 'a');
  const Searcher searcher({"a"}, {.resources = {.device = "cpu", .max_memory = kMiB}});
  EXPECT_TRUE(is_refused(ErrorKind::memory, "keeping all the hits", [&] { (void)searcher.find_all(text); }));
  EXPECT_EQ(rows_of(searcher, text).size(), text.size());
  EXPECT_TRUE(
      is_refused(ErrorKind::memory, "limit is 100;", [] { Searcher({"a"}, {.resources = {.max_memory = 100}}); }));
}

// Eight bases give 65,536 keys, which a large set would use up: every position of a genome would then be a candidate.
TEST(Searcher, ManyDnaPatternsHaveKeysOfTheirOwn) {
  Random random(1);
  PatternList patterns;
  for (int count = 0; count < 100000; ++count) patterns.add(random.text(16));
  const Plan plan(patterns, {.alphabet = Alphabet::dna});
  std::size_t bits = 0;
  for (const u32 word : std::get<KeyFilter>(std::get<SetTable>(*plan.cpu_groups.at(0)).filter).words)
    bits += static_cast<std::size_t>(std::popcount(word));
  EXPECT_GT(bits, 380'000);  // Two for each strand, less those that coincide.
}

TEST(Searcher, StartsOnlyTheWorkersWhoseAlignmentsFit) {
  const Plan plan({std::string(12000, 'a')},
                  {.max_errors = 6000, .resources = {.threads = 8, .max_memory = 400 * kMiB}});
  EXPECT_EQ(Sizes(plan).workers(plan, Detail::count), 8);
  EXPECT_EQ(Sizes(plan).workers(plan, Detail::positions), 2);  // 137 MiB of table for each.
}

TEST(Searcher, PositionsGoBeyondFourGiB) {
  constexpr std::size_t kSize = (4 * kGiB) + kMiB;
  // Pages that are only read take no memory.
  void* pages = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  std::ranges::copy("needle", static_cast<char*>(pages) + (4 * kGiB) - 3);
  const auto rows =
      rows_of(Searcher({"needle"}, {.resources = {"cpu"}}), std::string_view(static_cast<char*>(pages), kSize));
  munmap(pages, kSize);
  EXPECT_EQ(to_strings(rows), std::vector<std::string>{"0 0 . 4294967293 4294967299 0 6="});
}

TEST(Searcher, SearchesAFileOnce) {
  const Folder folder;
  File file(folder.write("text", "aa\n"));
  const Searcher searcher({"a"});
  EXPECT_EQ(searcher.count(file), 2);
  EXPECT_TRUE(is_refused(ErrorKind::request, "only once", [&] { (void)searcher.count(file); }));
}

}  // namespace
}  // namespace warpmatch::test
