// What goes wrong around a search: the GPU's memory, its compiler, the cache's folder, files that change, and forks.
#include <sys/wait.h>

#include <filesystem>
#include <thread>

#include "base/arithmetic.hpp"
#include "emulator/emulator.hpp"
#include "gpu/compiler.hpp"
#include "support/align_oracle.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/random.hpp"
#include "support/refusal.hpp"

namespace warpmatch::test {
namespace {

// With one call failing, the work is right or a device error; and then it is right.
void expect_recovery(const std::function<std::function<bool()>()>& prepare) {
  std::size_t calls = 0;
  for (bool has_failed = true; has_failed; ++calls) {
    const Emulator emulator;
    const std::function<bool()> is_right = prepare();
    Emulator::fail_after(calls, Emulator::Fault::passing);
    const std::string refusal = refusal_of([&] { EXPECT_TRUE(is_right()) << calls; }, ErrorKind::device);
    has_failed = Emulator::has_failed();
    ASSERT_TRUE(refusal == "none" || (has_failed && refusal.ends_with("an injected fault (error 2)"))) << refusal;
    if (has_failed) {
      ASSERT_TRUE(is_right()) << calls;
    }
  }
  EXPECT_GT(calls, 5);
}

TEST(APassingGpuFault, LeavesASearcherFitForUse) {
  for (const char* engine : {"literal-set", "aho-corasick", "seed", "myers"}) {
    const Query query{{"ACGTA", "GGTCA"},
                      {Random(2).text(900)},
                      {.max_errors = engine[0] == 's' || engine[0] == 'm' ? 1U : 0U,
                       .resources = {.device = "cuda", .threads = 1},
                       .overrides = {.engine = engine, .chunk_size = 400}}};
    const std::vector<Row> expected = oracle(query);
    expect_recovery([&] {
      return [&, searcher = Searcher(patterns_of(query), query.options)] {
        return rows_of(searcher, query.records[0]) == expected;
      };
    });
  }
}

TEST(APassingGpuFault, LeavesGrepAndComparisonsFitForUse) {
  const Resources gpu{.device = "cuda", .threads = 1};
  const Folder folder;
  const std::string path = folder.write("text", "a fox\na dog\na box\n");
  expect_recovery([&] {
    return [&, grep = Grep({"fox"}, {.search = {.max_errors = 1, .resources = gpu}})] {
      return grep.run(Files::at({path})) == 2;
    };
  });
  const Sequences words{"kitten", "sitting"};
  expect_recovery([&] {
    return [&] {
      return distance_matrix(words.column(), words.column(), {.resources = gpu}) == std::vector{0U, 3U, 3U, 0U} &&
             alignment_scores(words.column(), words.column(), {.resources = gpu}) ==
                 alignment_scores(words.column(), words.column(), {.resources = {"cpu"}});
    };
  });
}

TEST(Compilers, OneThatIsMissingOrTooNewIsNamed) {
  EXPECT_TRUE(is_refused(ErrorKind::device, "supports CUDA 11, but 12 or later", [] { gpu::load_nvrtc(11080); }));
  for (const auto& [path, words] :
       {std::pair{"/no/libnvrtc.so", "WARPMATCH_NVRTC does not name"}, {"libm.so.6", "it has no nvrtcVersion"}}) {
    EXPECT_TRUE(holds_in_child([&, named = path, expected = words] {
      return setenv("WARPMATCH_NVRTC", named, 1) == 0 &&
             is_refused(ErrorKind::device, expected, [] { gpu::load_nvrtc(13000); });
    }));
  }
  std::string found;
  if (refusal_of([&] { found = gpu::load_nvrtc(13000)->description(); }) != "none") GTEST_SKIP() << "there is no NVRTC";
  // The driver of CUDA 12 gets a compiler of its own age, or is told why not.
  const std::string refusal = refusal_of([&] { found = gpu::load_nvrtc(12080)->description(); }, ErrorKind::device);
  EXPECT_TRUE(refusal == "none" ? found.starts_with("NVRTC 12.") : refusal.starts_with(found + " is too new"))
      << refusal;
}

TEST(CacheFolder, ThatCannotBeWrittenOrHoldsNoKernelCostsOnlyCompilations) {
  const Folder folder;
  const auto search = [](const std::string& cache) {
    const Emulator emulator(cache);
    EXPECT_EQ(Searcher({"a"}, {.resources = {"cuda"}}).count("banana"), 3);
    return Emulator::compilations();
  };
  for (const std::string& cache : {folder.write("file", "") + "/cache", std::string("/proc/self/task")})
    EXPECT_EQ(search(cache), search(""));
  const std::size_t compilations = search(folder.path("cache"));
  for (const auto& entry : std::filesystem::directory_iterator(folder.path("cache")))
    std::filesystem::resize_file(entry, entry.file_size() - 1);
  EXPECT_EQ(search(folder.path("cache")), compilations);
  EXPECT_EQ(search(folder.path("cache")), 0);
}

TEST(CacheFolder, ThatSixteenProcessesWriteNeverGivesAWrongKernel) {
  const Folder folder;
  const auto code_of = [](std::size_t key) { return std::string(20'000 + key, static_cast<char>('a' + key)); };
  const gpu::KernelCache cache(folder.path("cache"), 100'000);  // So they also evict each other's.
  std::vector<pid_t> children;
  for (std::size_t child = 0; child < 16; ++child) {
    if (children.emplace_back(fork()) != 0) continue;
    Random random(child);
    for (std::size_t round = 0; round < 40; ++round) {
      const std::size_t key = random.below(6);
      cache.store(std::to_string(key), code_of(key));
      if (cache.load(std::to_string(key)).value_or(code_of(key)) != code_of(key)) _exit(1);
    }
    _exit(0);
  }
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder.path("cache")))
    EXPECT_FALSE(entry.path().has_extension()) << "a draft is left";
  cache.store("0", code_of(0));
  EXPECT_EQ(cache.load("0"), code_of(0));
}

TEST(AFileThatShrinks, IsAnErrorWhateverItsSizeAndCompression) {
  const Folder folder;
  const Searcher searcher({"ACGT"}, {.resources = {"cpu"}});
  const std::string member = gzip(Random(1).text(100'000));
  std::string members;
  while (members.size() < kMiB) members += member;
  for (const auto& [content, kept] : {std::pair{std::string(60'000, 'A'), std::size_t{50'000}},
                                      {std::string(kMiB, 'A'), 500'000},
                                      {members, 20 * member.size()}}) {
    File file(folder.write("text", content));
    std::filesystem::resize_file(file.path(), kept);
    EXPECT_TRUE(is_refused(ErrorKind::input, "became shorter", [&] { (void)searcher.count(file); })) << kept;
  }
}

TEST(AFork, WhileAnotherThreadSearchesLeavesTheChildAbleTo) {
  const std::string text(5000, 'a');
  const SearchOptions options{.resources = {.device = "cpu", .threads = 3}, .overrides = {.chunk_size = 100}};
  const Searcher idle({"a"}, options);
  ASSERT_EQ(idle.count(text), text.size());
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) EXPECT_EQ(Searcher({"aa"}, options).count(text), text.size() - 1);
  });
  for (std::size_t round = 0; round < 20; ++round)
    EXPECT_TRUE(holds_in_child([&] { return idle.count(text) == text.size(); }));
}

}  // namespace
}  // namespace warpmatch::test
