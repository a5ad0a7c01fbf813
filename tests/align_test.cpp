// Scores and alignments on every device, against the oracle.
#include "support/align_oracle.hpp"
#include "support/backend.hpp"
#include "support/files.hpp"
#include "support/gpu_copy.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

constexpr std::array kAlignModes{AlignMode::local, AlignMode::global, AlignMode::semi_global};
constexpr std::string_view kResidues = "ARNDCQEGHILKMFPSTWYVARNDCQEGHILKMFPSTWYVBZXUO*acw";

AlignOptions for_protein(AlignMode mode) {
  return {
      .mode = mode, .alphabet = Molecule::protein, .matrix = load_matrix("BLOSUM62"), .gap_open = 11, .gap_extend = 1};
}

AlignOptions for_dna(AlignMode mode, int match = 2, int mismatch = -3, int open = 5, int extend = 2) {
  return {.mode = mode,
          .alphabet = Molecule::dna,
          .match = match,
          .mismatch = mismatch,
          .gap_open = open,
          .gap_extend = extend};
}

// A GPU compiles a kernel for each cost of a gap, so there are few.
AlignOptions any_scores(Random& random, AlignMode mode) {
  AlignOptions options =
      random.one_in(2) ? for_protein(mode) : for_dna(mode, random.pick({0, 1, 2, 5}), random.pick({0, -1, -3}));
  if (options.matrix && random.one_in(2)) {
    options.matrix = {std::string(random.pick<std::string_view>({"ACGT", "NTGCA", "ARNDXW"})), {}};
    while (options.matrix->scores.size() < options.matrix->letters.size() * options.matrix->letters.size())
      options.matrix->scores.push_back(static_cast<int>(random.below(13)) - 7);
    options.alphabet = random.pick({Molecule::dna, Molecule::protein});
  }
  std::tie(options.gap_open, options.gap_extend) =
      random.pick<std::pair<int, int>>({{11, 1}, {5, 2}, {0, 0}, {0, 7}, {7, 0}});
  return options;
}

// With small edits, and with stretches put in and left out.
std::string relative_of(Random& random, std::string text, std::string_view letters) {
  text = random.mutate(text, random.below(1 + (text.size() / 5)), true, letters);
  for (std::size_t gaps = random.below(4); gaps > 0; --gaps) {
    const std::size_t size = random.below(1 + (text.size() / 4));
    const bool is_added = random.one_in(2);
    text.replace(random.below(text.size() + 1), is_added ? 0 : size, random.text(is_added ? size : 0, letters));
  }
  return text;
}

class Align : public BackendTest {
 protected:
  // Also that the path is the one that the CPU's usual engines find.
  static void check(const Sequences& queries, const Sequences& targets, AlignOptions options,
                    std::initializer_list<const char*> engines = {"auto", "lanes", "strips"}) {
    const std::vector<std::int64_t> scores = plain_scores(queries, targets, options);
    AlignOptions usual = options;
    usual.resources = {.device = "cpu", .threads = 1};
    usual.overrides = {};
    const std::vector<Alignment> expected = align(queries.column(), targets.column(), usual);
    ASSERT_EQ(fault_of(expected, scores, queries, targets, options), "");
    options.resources = {.device = device(), .threads = 3};
    for (const char* engine : engines) {
      SCOPED_TRACE(engine);
      options.overrides.engine = engine;
      ASSERT_EQ(alignment_scores(queries.column(), targets.column(), options), scores);
      ASSERT_TRUE(align(queries.column(), targets.column(), options) == expected);
    }
  }

  [[nodiscard]] static std::size_t scaled(std::size_t count) { return rounds(is_gpu() ? count / 4 : count); }
};

TEST_P(Align, AgreesWithTheOracleOnShortSequences) {
  for (std::size_t round = 0; round < scaled(72) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Random random(round);
    AlignOptions options = any_scores(random, kAlignModes[round % 3]);
    options.top = random.pick({1U, 3U, 1000U});
    options.overrides.chunk_size = random.pick({0U, 0U, 300U});
    const std::string_view letters =
        options.alphabet == Molecule::dna ? random.pick<std::string_view>({"AC", "ACGTacguN"}) : kResidues;
    const std::size_t longest = random.pick({3U, 16U, 60U});
    Sequences queries;
    Sequences targets;
    for (std::size_t count = random.between(1, 3); count > 0; --count)
      queries.add(random.text(random.below(longest + 1), letters));
    for (std::size_t count = random.below(is_gpu() ? 20 : 150); count > 0; --count) {
      targets.add(random.one_in(2)
                      ? random.text(random.below(longest + 1), letters)
                      : relative_of(random, queries.texts()[random.below(queries.texts().size())], letters));
    }
    check(queries, targets, options);
  }
}

// A GPU has a kernel for every 16 rows up to 256, and tiles after that.
TEST_P(Align, TakesQueriesOfEveryShape) {
  Random random(1);
  for (const AlignMode mode : kAlignModes) {
    Sequences queries;
    for (std::size_t size = 16; size <= 256; size += 16)
      queries.add(random.text(size - random.pick({0U, 1U, 15U}), kResidues));
    for (const std::size_t size : {257U, 512U, 513U, 1030U}) queries.add(random.text(size, kResidues));
    Sequences targets;
    for (std::size_t count = 0; count < 7; ++count) {
      const std::string& query = queries.texts()[16 + (count % 4)];
      targets.add(relative_of(random, query.substr(query.size() - (count * 37), 40), kResidues));
    }
    AlignOptions options = for_protein(mode);
    options.top = 1;
    check(queries, targets, options, {"lanes", "strips"});
  }
}

TEST_P(Align, TracesLongPairsThroughGapsAtTheirCuts) {
  for (std::size_t round = 0; round < scaled(24) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Random random(round);
    const AlignOptions options = any_scores(random, kAlignModes[round % 3]);
    const std::string_view letters = options.alphabet == Molecule::dna ? "ACGT" : kResidues;
    const std::string query = random.text(random.between(700, is_gpu() ? 1100 : 2400), letters);
    const std::size_t half = query.size() / 2;
    const std::string holed =
        query.substr(0, half - random.below(200)) + query.substr(half + random.pick({0U, 1U, 2U, 150U}));
    check({query}, {random.text(30, letters) + relative_of(random, query, letters), holed}, options, {"auto"});
  }
}

TEST_P(Align, TracesTablesOfVeryUnequalSides) {
  if (GetParam() == "emulator") GTEST_SKIP() << "it would take minutes";
  for (std::size_t round = 0; round < rounds(8) && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    Random random(round);
    const AlignOptions options = for_dna(AlignMode::global, 2, random.pick({-3, -30}), random.pick({0, 5}));
    const Sequences brief{random.text(1 + (round % 4), "ACGTN")};
    const Sequences endless{random.text(300'000, "AC") + random.text(round % 3, "GT")};
    round % 8 < 4 ? check(brief, endless, options, {"auto"}) : check(endless, brief, options, {"auto"});
  }
}

TEST_P(Align, RedoesWhatOverflowsInWiderLanes) {
  // Runs of W score at both sides of each limit: of 8 bits, of half-precision numbers, and of 16 bits.
  Sequences runs;
  for (std::size_t size = 17; size < 27; ++size) runs.add(std::string(size, 'W'));
  check({std::string(30, 'W')}, runs, for_protein(AlignMode::local));
  for (const std::size_t limit : {0x7BFFU, 0xFFFFU}) {
    Sequences targets{"ACGT"};
    for (std::size_t size = (limit / 100) - 2; size <= (limit / 100) + 1; ++size) targets.add(std::string(size, 'A'));
    for (const AlignMode mode : kAlignModes) {
      AlignOptions options = for_dna(mode, 100);
      options.top = 1;
      check({std::string(limit / 100 + 1, 'A')}, targets, options, {limit == 0x7BFF ? "lanes:80" : "lanes"});
    }
  }
}

TEST_P(Align, TakesScoresThatNoLaneHolds) {
  Random random(2);
  const std::string query = random.text(is_gpu() && GetParam() != "gpu" ? 300 : 4200);
  const Sequences targets{relative_of(random, query, "ACGT"), random.text(4200), "A"};
  for (const AlignMode mode : kAlignModes) {
    check({query.substr(0, 40)}, targets, for_dna(mode, 127, -128, 100, 20), {"lanes"});
    check({query}, targets, for_dna(mode, 32767, -32767, 32767, 32767), {"lanes"});
  }
}

TEST_P(Align, FindsInALongTargetWhatCrossesItsWindows) {
  constexpr std::size_t kWindow = 16384;
  Random random(3);
  const std::string query = random.text(40);
  for (const AlignMode mode : {AlignMode::local, AlignMode::semi_global}) {
    Sequences targets;
    for (std::size_t step = 0; step < (GetParam() == "emulator" ? 1 : 12); ++step) {
      const std::string gapped = query.substr(0, 20) + random.text(step, "N") + query.substr(20);
      targets.add(
          random.text(kWindow - 30 - (step * 10)).append(gapped).append(random.text(kWindow + 100)).append(gapped));
    }
    AlignOptions options = for_dna(mode);
    options.top = 20;
    check({query}, targets, options, {"lanes"});
    options.resources.device = "cpu";
    for (const Alignment& hit : align(Sequences{query}.column(), targets.column(), options))
      EXPECT_LT(hit.target_start, kWindow);
  }
}

TEST_P(Align, ReadsAFileInBlocksOfAnySize) {
  Random random(4);
  const Sequences queries{random.text(30, kResidues), "", random.text(50, kResidues)};
  Sequences targets;
  std::string fasta;
  for (std::size_t index = 0; index < 25; ++index) {
    targets.add(relative_of(random, queries.texts()[index % 3], kResidues));
    const std::string& text = targets.texts().back();
    fasta += ">name" + std::to_string(index) + " more\r\n" + text.substr(0, text.size() / 2) + "\n" +
             text.substr(text.size() / 2) + "\n";
  }
  const Folder folder;
  AlignOptions options = for_protein(AlignMode::global);
  options.top = 4;
  options.resources = {.device = is_gpu() ? "cuda:0,0" : "cpu", .threads = 3};
  std::vector<Alignment> expected = align(queries.column(), targets.column(), options);
  ASSERT_EQ(fault_of(expected, plain_scores(queries, targets, options), queries, targets, options), "");
  for (Alignment& each : expected) each.target_name = "name" + std::to_string(each.target);
  for (const std::size_t size : {0U, 1U, 7U, 200U}) {
    options.overrides.chunk_size = size;
    EXPECT_TRUE(align_file(queries.column(), folder.write("db", size == 7 ? gzip(fasta) : fasta), options) == expected)
        << size;
  }
}

WM_RUN_ON(all_backends(), Align);

using AlignOnGpu = Align;

TEST_P(AlignOnGpu, HasTheArithmeticOfOlderGpus) {
  Random random(5);
  const Sequences queries{random.text(30, kResidues), random.text(300, kResidues)};
  Sequences targets;
  for (std::size_t index = 0; index < 9; ++index)
    targets.add(relative_of(random, queries.texts()[index % 2], kResidues));
  for (const AlignMode mode : kAlignModes) {
    AlignOptions options = for_protein(mode);
    options.top = 1;
    check(queries, targets, options, {"lanes:75", "lanes:80"});
  }
}

TEST_P(AlignOnGpu, TakesSequencesInItsMemory) {
  Random random(6);
  Sequences list{""};
  while (list.texts().size() < 10) list.add(random.text(random.between(20, 32)));
  const auto [bytes, offsets] = list.column();
  const GpuCopy their_bytes(std::as_bytes(std::span(bytes)), 3);
  const GpuCopy their_offsets(std::as_bytes(offsets));
  const DeviceText resident{their_bytes.data<char>(), bytes.size(), their_offsets.data<std::int64_t>(),
                            offsets.size() - 1};
  CompareSummary summary;
  AlignOptions options = for_dna(AlignMode::semi_global);
  options.resources.device = "auto";
  options.overrides.chunk_size = 100;
  options.summary = &summary;
  const std::vector<std::int64_t> scores = plain_scores(list, list, options);
  EXPECT_EQ(alignment_scores(list.column(), resident, options), scores);
  EXPECT_EQ(fault_of(align(resident, resident, options), scores, list, list, options), "");
  ASSERT_EQ(summary.usage.devices.size(), 1);
  EXPECT_EQ(summary.usage.devices.front().name, "cuda:0");
}

WM_RUN_ON(gpu_backends(), AlignOnGpu);

}  // namespace
}  // namespace warpmatch::test
