// Under `auto`: the hand-over to a GPU, and back when it fails. The pipeline is driven directly, so no clock decides.
#include <thread>

#include "io/file_source.hpp"
#include "search/hit_output.hpp"
#include "search/pipeline.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

// Hides a source's size, as a pipe does, so that even a small text is offered to the GPU.
class Unsized final : public ChunkSource {
 public:
  explicit Unsized(ChunkSource& source) : source_(source) {}
  bool next(Chunk& chunk, std::size_t bytes, Staging& staging) override { return source_.next(chunk, bytes, staging); }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return std::nullopt; }
  void cancel() override { source_.cancel(); }

 private:
  ChunkSource& source_;
};

class AutomaticSearch {
 public:
  // Returns once the GPU has started, or failed to.
  void start_gpu() {
    gpus_.consider_starting(0, 100);
    while (gpus_.program_for(0) == nullptr && !has_given_up()) std::this_thread::yield();
  }

  [[nodiscard]] bool has_given_up() const { return gpus_.decision().starts_with("one would have helped"); }

  Tally expect_the_oracles_hits() {
    io::Input input(folder_.write("text", query_.records[0]));
    io::FileSource file(input, plan_.margins());
    Unsized source(file);
    HitOutput output(plan_.budget);
    Pipeline pipeline({plan_, sizes_, gpus_, source, output, "text"});
    EXPECT_EQ(pipeline.run(), nullptr);
    EXPECT_TRUE(std::ranges::equal(output.take(), oracle(query_), {}, {}, &Row::hit));
    return pipeline.tally();
  }

 private:
  const Folder folder_;
  const Query query_{{"ACGTAC"},
                     {Random(2).text(1500)},
                     {.max_errors = 1,
                      .resources = {.device = "auto", .threads = 2},
                      .overrides = {.chunk_size = 300, .hit_buffer = 4}}};
  const Plan plan_{PatternList(query_.patterns), query_.options};
  const Sizes sizes_{plan_};
  Gpus gpus_{plan_};
};

using Automatic = BackendTest;

TEST_P(Automatic, HandsOverToAGpuThatHasStarted) {
  AutomaticSearch search;
  search.start_gpu();
  EXPECT_EQ(search.expect_the_oracles_hits()[0].bytes, 1500);
}

WM_RUN_ON(gpu_backends(), Automatic);

TEST(EmulatedGpu, AFaultAtAnyCallLosesNothingUnderAuto) {
  for (std::size_t calls = 0;; ++calls) {
    const Emulator emulator;
    Emulator::fail_after(calls);
    AutomaticSearch search;
    search.start_gpu();
    search.expect_the_oracles_hits();
    ASSERT_EQ(search.has_given_up(), Emulator::has_failed()) << calls;
    if (!Emulator::has_failed()) {
      EXPECT_GT(calls, 40);
      break;
    }
  }
}

}  // namespace
}  // namespace warpmatch::test
