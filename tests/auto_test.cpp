// Under `auto`: the hand-over to a GPU, and back when it fails. The pipeline is driven directly, so no clock decides.
#include <thread>

#include "base/memory_source.hpp"
#include "io/file_source.hpp"
#include "search/hit_output.hpp"
#include "search/worker.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

// Hides a source's size, as a pipe does, so that even a small text is offered to the GPU.
class Unsized final : public ChunkSource {
 public:
  Unsized(ChunkSource& source, std::function<void()> at_second_chunk)
      : source_(source), at_second_chunk_(std::move(at_second_chunk)) {}

  bool next(Chunk& chunk, std::size_t bytes, Staging& staging) override {
    const std::lock_guard lock(mutex_);
    if (++calls_ == 2) at_second_chunk_();
    return source_.next(chunk, bytes, staging);
  }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return std::nullopt; }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return std::nullopt; }
  void cancel() override { source_.cancel(); }

 private:
  ChunkSource& source_;
  std::function<void()> at_second_chunk_;
  std::mutex mutex_;
  int calls_ = 0;
};

class AutomaticSearch {
 public:
  // At its second chunk the search hears that the CPU is slow, and waits until a GPU has started or failed to.
  Tally expect_the_oracles_hits(bool from_file) {
    io::Input input(folder_.write("text", query_.records[0]), false);
    io::FileSource file(input, plan_.margins());
    MemorySource memory(query_.records[0], plan_.margins());
    std::optional<Pipeline> pipeline;
    const Observer observer;
    const auto at_second_chunk = [&] {
      Readings::List own;
      pipeline.value().note(*pipeline.value().choose(own), kCpuOrdinal, {0, now(), now()}, 100);
      while (gpus_.is_starting()) std::this_thread::yield();
    };
    Readings readings(std::make_unique<Unsized>(from_file ? static_cast<ChunkSource&>(file) : memory, at_second_chunk),
                      "-");
    const auto work = [](Pipeline& running, unsigned index) { Worker(running, index).run(); };
    HitOutput output(plan_.budget);
    EXPECT_EQ(pipeline.emplace(SearchJob{plan_, sizes_, gpus_, readings, output, observer, work}).run(), nullptr);
    EXPECT_TRUE(std::ranges::equal(output.take_hits(), oracle(query_), {}, {}, &Row::hit));
    return pipeline.value().tally();
  }

  [[nodiscard]] const Gpus& gpus() const { return gpus_; }

 private:
  const Folder folder_;
  const Query query_{{"ACGTAC"},
                     {Random(2).text(2100)},
                     {.max_errors = 1,
                      .resources = {.device = "auto", .threads = 2},
                      .overrides = {.chunk_size = 300, .hit_buffer = 4}}};
  const Plan plan_{PatternList(query_.patterns), query_.options};
  const Sizes sizes_{plan_};
  Gpus gpus_{plan_};
};

using Automatic = BackendTest;

TEST_P(Automatic, HandsOverInMidSearch) {
  for (const bool from_file : {false, true}) {
    Tally tally = AutomaticSearch().expect_the_oracles_hits(from_file);
    EXPECT_GT(tally[kCpuOrdinal].bytes, 0);
    EXPECT_GT(tally[0].bytes, 0);
  }
}

TEST_P(Automatic, AForkedChildKeepsToTheCpu) {
  AutomaticSearch search;
  search.expect_the_oracles_hits(false);
  EXPECT_NE(search.gpus().program_for(0), nullptr);
  EXPECT_TRUE(holds_in_child([&] { return search.gpus().program_for(0) == nullptr; }));
}

WM_RUN_ON(gpu_backends(), Automatic);

TEST(EmulatedGpu, AFaultAtAnyCallLosesNothingUnderAuto) {
  using enum Emulator::Fault;
  for (const auto& [from_file, fault] : {std::pair{false, lasting}, {true, lasting}, {true, passing}}) {
    std::size_t calls = 0;
    for (bool has_failed = true; has_failed; ++calls) {
      const Emulator emulator;
      Emulator::fail_after(calls, fault);
      AutomaticSearch search;
      search.expect_the_oracles_hits(from_file);
      has_failed = Emulator::has_failed();
      // A wait that only tidies up may fail unheard.
      if (fault == passing && has_failed) continue;
      ASSERT_EQ(search.gpus().decision().starts_with("one would have helped"), has_failed) << calls;
    }
    EXPECT_GT(calls, 40);
  }
}

}  // namespace
}  // namespace warpmatch::test
