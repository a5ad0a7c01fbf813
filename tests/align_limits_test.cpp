// Alignments that are refused, stopped, or moved from a GPU that fails.
#include <algorithm>

#include "align/station.hpp"
#include "support/align_oracle.hpp"
#include "support/backend.hpp"
#include "support/files.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"

namespace warpmatch::test {
namespace {

TEST(Alignments, RefuseWhatMakesNoSense) {
  const Sequences list{"ACGT"};
  const auto refusal = [&](const AlignOptions& options) {
    return refusal_of([&] { std::ignore = align(list.column(), list.column(), options); });
  };
  EXPECT_EQ(refusal({.top = 0}), "no target would be kept; give --top of at least 1");
  EXPECT_EQ(refusal({.mismatch = 3}), "3 is out of range; give --mismatch from -32767 to 0");
  EXPECT_EQ(refusal({.gap_open = -11}), "-11 is out of range; give --gap-open from 0 to 32767");
  EXPECT_EQ(refusal({.matrix = ScoreMatrix{"AC", {1, 2, 3}}}), "the matrix has 3 scores, but its letters need 4");
  EXPECT_EQ(refusal({.matrix = ScoreMatrix{"Aa", {1, 2, 3, 4}}}),
            "the matrix has the letter 'A' twice, if case is ignored");
  EXPECT_TRUE(refusal({.matrix = load_matrix("pam30"), .match = 1}).starts_with("a matrix has its own scores"));
  EXPECT_TRUE(refusal({.overrides = {.engine = "myers"}}).starts_with("there is no engine 'myers'"));
}

TEST(Alignments, KeepWithinTheirMemory) {
  Random random(1);
  Sequences list;
  std::string fasta;
  while (list.texts().size() < 400) list.add(random.text(20));
  while (fasta.size() < 4'000'000) fasta += ">n\n" + random.text(200) + "\n";
  AlignOptions options{.top = 400, .resources = {.device = "cpu", .max_memory = 1 << 20}};
  EXPECT_TRUE(
      refusal_of([&] { std::ignore = alignment_scores(list.column(), list.column(), options); }, ErrorKind::memory)
          .starts_with("these scores would need"));
  EXPECT_TRUE(refusal_of([&] { std::ignore = align(list.column(), list.column(), options); }, ErrorKind::memory)
                  .starts_with("so many alignments would need"));

  const Folder folder;
  std::vector<double> shares;
  options.top = 1;
  options.resources.threads = 1;
  options.progress = [&](double share) { shares.push_back(share); };
  const auto hits = align_file(Sequences{"GATTACAGATTACAGATTACA"}.column(),
                               folder.write("db", fasta + ">last\nGATTACAGATTACAGATTACA"), options);
  ASSERT_EQ(hits.size(), 1);
  EXPECT_EQ(hits.front().target_name + hits.front().cigar, "last21=");
  EXPECT_GT(shares.size(), 10);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_NEAR(shares.rbegin()[1], 1, 1e-9);
  EXPECT_EQ(shares.back(), 1);
}

TEST(Alignments, ShareTheirMemoryWithTheirTargets) {
  Sequences targets;
  while (targets.texts().size() < 2000) targets.add(std::string(60, 'A'));
  const Sequences query{"AAAA"};
  // Each takes about 600 KB, and both may have half of the limit.
  AlignOptions options{.top = 2000, .resources = {.device = "cpu", .max_memory = 1'800'000}};
  const auto search = [&] { return align(query.column(), targets.column(), options); };
  EXPECT_TRUE(refusal_of(search, ErrorKind::memory).ends_with("raise --max-memory"));
  options.resources.max_memory = 3'000'000;
  EXPECT_EQ(search().size(), 2000);
}

TEST(Alignments, KeepOnlyWhatIsStillAmongTheBest) {
  std::string fasta;
  for (std::size_t size = 3000; size > 0; --size) fasta += formatted(">{}\n{}\n", size, std::string(size, 'A'));
  const Folder folder;
  const auto hits = align_file(
      Sequences{"A", "C"}.column(), folder.write("db", fasta),
      {.mode = AlignMode::global, .top = 20, .resources = {.device = "cpu", .threads = 1, .max_memory = 1 << 20}});
  ASSERT_EQ(hits.size(), 40);
  EXPECT_EQ(hits[0].target_name + " " + hits[0].cigar + " " + hits[39].target_name, "1 1= 20");
}

TEST(Alignments, RefuseTooLongATargetBeforeScoringIt) {
  const Sequences query{Random(1).text(600)};
  const Sequences target{Random(2).text(100'000)};
  const AlignOptions options{.mode = AlignMode::global, .resources = {.device = "cpu", .max_memory = 1 << 20}};
  EXPECT_TRUE(refusal_of([&] { std::ignore = align(query.column(), target.column(), options); }, ErrorKind::memory)
                  .starts_with("scoring so long a target would need 1600000 bytes"));
}

TEST(Alignments, CutALongTargetAfreshForShorterQueries) {
  Random random(3);
  const std::string target = random.text(150'000);
  const Sequences queries{target.substr(70'000, 20'000), target.substr(9, 5000), target.substr(16'350, 60), ""};
  CompareSummary summary;
  const auto hits = align(queries.column(), Sequences{target}.column(),
                          {.resources = {.device = "cpu"}, .overrides = {.engine = "lanes"}, .summary = &summary});
  std::string places;
  for (const Alignment& hit : hits) places += formatted("{} {} ", hit.target_start, hit.cigar);
  EXPECT_EQ(places, "70000 20000= 9 5000= 16350 60= ");
  EXPECT_NE(summary.explanation.find("and 1 in strips"), std::string::npos) << summary.explanation;
}

TEST(Alignments, WarnOfAnUnfitMatrixAndOfGapsInALateTarget) {
  std::vector<std::string> warnings;
  AlignOptions options{.top = 1, .resources = {.device = "cpu"}, .overrides = {.chunk_size = 1}};
  options.warn = [&](const std::string& warning) { warnings.push_back(warning); };
  std::ignore = align(Sequences{"MKWVTF"}.column(), Sequences{"PPP", "MKW-VTF"}.column(), options);
  options.matrix = ScoreMatrix{"AT", {1, -1, -1, 1}};
  std::ignore = align(Sequences{"MKWT"}.column(), Sequences{"T"}.column(), options);
  EXPECT_EQ(warnings,
            (std::vector<std::string>{"the targets hold '-', which will be scored as letters and not left out",
                                      "the matrix lacks 75% of the queries' letters"}));
}

TEST(Alignments, MoveToTheCpuWhenAGpuFails) {
  const Sequences list{"GATTACA"};
  const Segment whole{0, 7, 0};
  for (std::size_t calls = 0;; ++calls) {
    const Emulator emulator;
    CompareSummary summary;
    const AlignOptions options{.resources = {.device = "auto"}, .overrides = {.engine = "lanes"}, .summary = &summary};
    alignment::Job job(list.column(), options);
    job.begin();
    Emulator::fail_after(calls);
    int score = 0;
    alignment::Station station(job, 0);
    station.score(job.prefers_gpu({.core_seconds = 1e6}), job.query_letters, {&whole, 1}, {&whole, 1}, {&score, 1});
    job.finish();
    EXPECT_EQ(score, 14);
    EXPECT_EQ(summary.usage.devices.at(0).name, Emulator::has_failed() ? "cpu" : "cuda:0");
    if (!Emulator::has_failed()) break;
  }
}

TEST(Alignments, ReportEveryFailureOfAGpuThatWasAskedFor) {
  const Sequences list{"GATTACA", "GATTTACA", "TAC"};
  const AlignOptions options{.resources = {.device = "cuda"}, .overrides = {.chunk_size = 8}};
  const std::vector<Alignment> expected = align(list.column(), list.column(), {.resources = {.device = "cpu"}});
  for (std::size_t calls = 0;; calls += 3) {
    const Emulator emulator;
    Emulator::fail_after(calls);
    const std::string refusal =
        refusal_of([&] { EXPECT_TRUE(align(list.column(), list.column(), options) == expected); }, ErrorKind::device);
    EXPECT_NE(refusal, "another kind");
    if (!Emulator::has_failed()) break;
  }
}

}  // namespace
}  // namespace warpmatch::test
