// Choosing GPUs, and what happens when one fails.
#include "base/isa.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/gpu_copy.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

Query small_query(const std::string& device) {
  return {{"ACGTAC"},
          {Random(2).text(1500)},
          {.max_errors = 1,
           .resources = {.device = device, .threads = 2},
           .overrides = {.chunk_size = 300, .hit_buffer = 4}}};
}

using GpuText = BackendTest;

TEST_P(GpuText, NeedsNoAlignment) {
  const std::string text = "needle" + Random(3).text(100, "nedl") + "needle";
  for (const auto& [errors, engine] : {std::pair{0U, "literal"}, {0U, "literal-set"}, {1U, "myers"}}) {
    const Query query{{"needle"}, {text}, {.max_errors = errors, .overrides = {.engine = engine}}};
    const Searcher searcher({"needle"}, query.options);
    for (std::size_t misalignment = 0; misalignment <= 16; ++misalignment) {
      const GpuCopy copy(std::as_bytes(std::span(text)), misalignment);
      EXPECT_EQ(to_strings(rows_of(searcher, DeviceText{copy.data<char>(), text.size()})), to_strings(oracle(query)));
    }
  }
}

TEST_P(GpuText, IsRefusedWhereItCannotBeSearched) {
  const std::string text = "abc";
  const GpuCopy copy(std::as_bytes(std::span(text)));
  const auto count = [](const SearchOptions& options, const void* bytes) {
    return [=] { (void)Searcher({"ab"}, options).count(DeviceText{bytes, 3}); };
  };
  EXPECT_TRUE(is_refused(ErrorKind::request, "not in a GPU's memory", count({}, text.data())));
  EXPECT_TRUE(is_refused(ErrorKind::request, "device is cpu", count({.resources = {"cpu"}}, copy.data<char>())));
}

// Each width of class, at both sides of its limit, and sets with too many bytes to pack.
TEST_P(GpuText, ArrivesWholeHoweverItIsPacked) {
  Random random(4);
  for (const unsigned letter_count : {1U, 15U, 16U, 31U, 32U, 63U, 64U, 256U}) {
    Query query{{}, {""}, {.resources = {.device = "cuda"}}};
    for (unsigned i = 0; i < letter_count; ++i) query.patterns.emplace_back(1, static_cast<char>(255 - (i * 37)));
    for (unsigned i = 0; i < 700; ++i) query.records[0] += static_cast<char>(random.below(256));
    for (const Isa isa : supported_isas()) {
      set_active_isa(isa);
      EXPECT_TRUE(finds(query, Carrier::memory, oracle(query))) << letter_count << " with " << name_of(isa);
    }
  }
}

TEST_P(GpuText, IsRefusedInAForkedChild) {
  const Searcher searcher({"a"}, {.resources = {"cuda"}});
  ASSERT_EQ(searcher.count("aa"), 2);
  EXPECT_TRUE(holds_in_child([&] {
    return is_refused(ErrorKind::device, "forked", [&] { (void)searcher.count("aa"); }) &&
           is_refused(ErrorKind::device, "forked", [] { Searcher({"a"}, {.resources = {"cuda"}}); });
  }));
}

WM_RUN_ON(gpu_backends(), GpuText);

using HugeText = BackendTest;

// Chunks are at their largest here, and a kernel's 32-bit offsets nearest to wrapping.
TEST_P(HugeText, IsSearchedToItsEnd) {
  constexpr std::size_t kSize = (4 * kGiB) + kMiB;
  gpu::Device& device = gpu::Runtime::instance().device(0);
  if (device.properties().memory < 2 * kSize) GTEST_SKIP() << "the GPU is too small";
  const gpu::Current current(device.context());
  gpu::Memory memory(device.context(), gpu::Memory::Place::device);
  gpu::Stream stream(device.context());
  char* text = memory.reserve(kSize + 8) + 8;
  stream.clear(text, kSize);
  for (const std::string& pattern : {std::string("needle"), Random(5).text(70)}) {
    const std::vector<std::uint64_t> starts{0, (2 * kGiB) - 3, (4 * kGiB) - 3, kSize - pattern.size()};
    for (const std::uint64_t start : starts) stream.upload(text + start, pattern.data(), pattern.size());
    stream.wait();
    for (const auto& [errors, engine] : {std::pair{0U, "literal"}, {0U, "literal-set"}, {0U, "myers"}, {1U, "myers"}}) {
      if (!takes_round()) continue;
      const Searcher searcher({pattern}, {.max_errors = errors, .overrides = {.engine = engine}});
      EXPECT_EQ(searcher.count(DeviceText{text, kSize}), starts.size()) << engine;
      EXPECT_TRUE(std::ranges::equal(searcher.find_all(DeviceText{text, kSize}), starts, {}, &Hit::start)) << engine;
    }
  }
}

WM_RUN_ON(std::vector<std::string>{"gpu"}, HugeText);

TEST(EmulatedGpu, SeveralShareTheWork) {
  const Emulator emulator;
  const Query query = small_query("cuda:0,1");
  const Searcher searcher(PatternList(query.patterns), query.options);
  EXPECT_EQ(to_strings(rows_of(searcher, query.records[0])), to_strings(oracle(query)));
  EXPECT_EQ(searcher.usage().devices.size(), 2);
  EXPECT_TRUE(is_refused(ErrorKind::device, "no GPU cuda:2", [] { Searcher({"a"}, {.resources = {"cuda:2"}}); }));
}

TEST(EmulatedGpu, AFaultAtAnyCallIsAnErrorUnderCuda) {
  Query query = small_query("cuda");
  query.options.resources.threads = 1;
  for (std::size_t calls = 0;; ++calls) {
    const Emulator emulator;
    Emulator::fail_after(calls);
    const auto refusal = is_refused(ErrorKind::device, "an injected fault", [&] {
      (void)Searcher(PatternList(query.patterns), query.options).find_all(query.records[0]);
    });
    if (!Emulator::has_failed()) {
      EXPECT_GT(calls, 40);
      break;
    }
    ASSERT_TRUE(refusal) << calls;
  }
}

TEST(EmulatedGpu, KernelsAreCompiledOnceAcrossProcesses) {
  const Folder folder;
  for (const std::size_t compilations : {2U, 0U}) {
    const Emulator emulator(folder.path("cache"));
    for (const char* pattern : {"first", "other"})
      EXPECT_EQ(Searcher({pattern}, {.resources = {"cuda"}}).count(pattern), 1);
    EXPECT_EQ(Emulator::compilations(), compilations);
  }
}

TEST(EmulatedGpu, AutoLeavesItAloneForASmallJob) {
  const Emulator emulator;
  Emulator::fail_after(0);
  EXPECT_EQ(Searcher({"a"}, {.resources = {"auto"}}).count(std::string(kMiB, 'a')), kMiB);
  EXPECT_FALSE(Emulator::has_failed());
}

}  // namespace
}  // namespace warpmatch::test
