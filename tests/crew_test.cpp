// When `auto` starts a GPU for distances and alignments. The sizes follow from the estimates, and no time is measured.
#include "compare/crew.hpp"

#include <cmath>

#include "compare/halves.hpp"
#include "plan/align_tuning.hpp"
#include "plan/tuning.hpp"
#include "support/align_oracle.hpp"
#include "support/backend.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

// Its GPU fails at once, so the CPU does the work, and the failure shows that one was tried.
class Crews : public testing::Test {
 protected:
  Crews() { Emulator::fail_after(0); }

  // How many of these take a core `starts` times as long as a GPU's start.
  [[nodiscard]] double count_for(double starts, compare::Estimate each) const {
    return starts * tuning::kGpuStartSeconds / compare::Crew(resources, nullptr).seconds_for(each, false);
  }
  [[nodiscard]] double cells_for(double starts) const { return count_for(starts, {1 / tuning::kCoreStripRate}); }
  [[nodiscard]] Sequences square_for(double starts) const {
    return {std::string(static_cast<std::size_t>(std::sqrt(cells_for(starts))), 'A')};
  }

  const Emulator emulator;
  const Resources resources{.device = "auto", .threads = 1};
  AlignOptions global{.mode = AlignMode::global, .resources = resources};
};

TEST_F(Crews, WeighWhatIsLeftIfThatIsKnownAndElseWhatHasPassed) {
  const compare::Estimate step{count_for(0.4, {1})};
  compare::Crew crew(resources, nullptr);
  for (int count = 0; count < 5; ++count) std::ignore = crew.prefers_gpu(step, 2);
  EXPECT_FALSE(Emulator::has_failed());
  Emulator::fail_after(SIZE_MAX);
  EXPECT_TRUE(crew.prefers_gpu(step));
  EXPECT_FALSE(compare::Crew(resources, nullptr).prefers_gpu(step));
  EXPECT_TRUE(compare::Crew(resources, nullptr).prefers_gpu(step, 3));
}

TEST_F(Crews, StartAGpuBeforeScoringWhatWillBeTraced) {
  struct Traces {};
  const Sequences list = square_for(0.4);
  std::ignore = alignment_scores(list.column(), list.column(), global);
  EXPECT_FALSE(Emulator::has_failed());
  global.progress = [](double share) {
    if (share == 1) throw Traces{};
  };
  EXPECT_THROW(std::ignore = align(list.column(), list.column(), global), Traces);
  EXPECT_TRUE(Emulator::has_failed());
}

TEST_F(Crews, StartNoneLateInATraceback) {
  const Sequences list = square_for(0.3);
  std::ignore = align(list.column(), list.column(), global);
  EXPECT_FALSE(Emulator::has_failed());
}

TEST_F(Crews, StartNoneToTraceLeaves) {
  constexpr std::size_t kSize = 500;
  const std::string read(kSize, 'A');
  Sequences reads;
  for (auto count = std::lround(cells_for(0.4) / (kSize * kSize)); count > 0; --count) reads.add(read);
  std::ignore = align(reads.column(), Sequences{read}.column(), global);
  EXPECT_FALSE(Emulator::has_failed());
}

TEST_F(Crews, StartAGpuForManySmallBatchesOfScripts) {
  constexpr u32 kSize = 100'000;
  constexpr u32 kEdits = 800;
  Random random(1);
  const std::string text = random.text(kSize);
  std::string edited = text;
  for (std::size_t at = 0; at < kSize; at += kSize / kEdits) edited[at] = 'N';
  const Pair pair{{0, kSize, 0}, {0, kSize, 0}, kEdits};
  Sequences left;
  Sequences right;
  for (auto count = std::lround(count_for(2, compare::estimate_sweeps({&pair, 1}))); count > 0; --count) {
    left.add(text);
    right.add(edited);
  }
  struct Tried {};
  CompareOptions options{.resources = resources, .overrides = {.chunk_size = 50}};
  options.progress = [](std::uint64_t, std::uint64_t) {
    if (Emulator::has_failed()) throw Tried{};
  };
  EXPECT_THROW(std::ignore = edit_scripts(left.column(), right.column(), options), Tried);
}

}  // namespace
}  // namespace warpmatch::test
