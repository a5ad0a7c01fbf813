// Many files in one search: the same as one after another, whatever is opened when.
#include "support/files.hpp"
#include "base/formatted.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

class ManyFiles : public BackendTest {
 protected:
  ManyFiles() {
    Random random(3);
    for (std::size_t index = 0; index < (GetParam() == "emulator" ? 12 : 150); ++index) {
      const std::string content =
          index % 9 == 8 ? "" : formatted(">a\n{}\n>b\n{}\n", random.text(random.pick({10U, 3000U})), random.text(99));
      const std::string name = std::to_string(index);
      paths_.push_back(index % 7 == 2 ? folder_.path(name)
                                      : folder_.write(name, random.pick({content, gzip(content), zstd(content)})));
    }
  }

  // A small memory limit makes the queue fill.
  [[nodiscard]] static Searcher searcher(Report report) {
    return Searcher({"ACGTA", "TTGCA"}, {.max_errors = 1,
                                         .alphabet = Alphabet::dna,
                                         .report = report,
                                         .resources = {.device = device(), .threads = 4, .max_memory = 600'000},
                                         .overrides = {.chunk_size = 700}});
  }

  const Folder folder_;
  std::vector<std::string> paths_;
};

TEST_P(ManyFiles, GiveTheirRowsAndErrorsInOrder) {
  for (const Report report : {Report::ends, Report::best}) {
    const Searcher finder = searcher(report);
    std::string log;
    const auto sink = [&](std::string_view rows) { return !log.append(rows).empty(); };
    for (const std::string& path : paths_) {
      try {
        File file(path);
        log += "opened " + path;
        finder.write_rows(file, RowFormat::tsv, sink);
        log += std::to_string(finder.count(File(path)));
      } catch (const Error& error) {
        log += error.what();
      }
    }
    const std::string expected = std::exchange(log, {});
    Files files = Files::at(paths_);
    files.opened = [&](const File& file) { log += "opened " + file.path(); };
    files.finished = [&](const FileResult& result) {
      return sink(result.error != nullptr ? result.error->what() : std::to_string(result.count));
    };
    finder.write_rows(files, RowFormat::tsv, sink);
    EXPECT_TRUE(log == expected);
  }
}

TEST_P(ManyFiles, CountNothingOfADamagedOne) {
  const std::string content = formatted(">a\n{}\n", Random(1).text(5000));
  const std::string whole = folder_.write("whole", content);
  const std::vector paths{whole, folder_.write("cut", gzip(content) + "\x1F\x8B"), whole};
  const auto files = [&] {
    Files all = Files::at(paths);
    all.finished = [](const FileResult& result) { return (result.error != nullptr) == result.path.ends_with("cut"); };
    return all;
  };
  const Searcher finder = searcher(Report::sites);
  EXPECT_EQ(finder.count(files()), 2 * finder.count(File(whole)));
  std::vector<std::uint64_t> twice = finder.count_by_pattern(File(whole));
  for (std::uint64_t& count : twice) count *= 2;
  EXPECT_EQ(finder.count_by_pattern(files()), twice);
  EXPECT_TRUE(is_refused(ErrorKind::input, "cut: the gzip stream is truncated",
                         [&] { static_cast<void>(finder.count(Files::at(paths))); }));
}

TEST_P(ManyFiles, StopWhenAskedTo) {
  Files files = Files::at(paths_);
  std::size_t finished = 0;
  files.finished = [&](const FileResult&) { return ++finished < 6; };
  static_cast<void>(searcher(Report::sites).count(files));
  EXPECT_EQ(finished, 6U);
  EXPECT_EQ(searcher(Report::sites).count(Files::at({})), 0U);
}

WM_RUN_ON((std::vector<std::string>{"emulator", "gpu", "baseline"}), ManyFiles);

}  // namespace
}  // namespace warpmatch::test
