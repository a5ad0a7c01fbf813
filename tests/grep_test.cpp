// The library's Grep against the oracle, on every backend.
#include <filesystem>
#include <thread>

#include "base/arithmetic.hpp"
#include "base/descriptor.hpp"
#include "base/formatted.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/grep_oracle.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

struct Sheet {
  std::vector<std::string> records;
  std::vector<std::string> stored;
};

std::string printed_by(const Grep& grep, const std::string& path) {
  std::string printed;
  grep.run(Files::at({path}), [&](std::string_view text) {
    printed += text;
    return true;
  });
  return printed;
}

std::string stored_as(InputFormat format, const std::string& record, Random& random) {
  const char* end = random.pick({"\n", "\n", "\r\n"});
  const std::size_t cut = random.below(record.size() + 1);
  switch (format) {
    case InputFormat::fasta: return formatted(">ACGT a{0}{1}{0}{2}{0}", end, record.substr(0, cut), record.substr(cut));
    case InputFormat::fastq: return formatted("@ACGT{0}{1}{0}+{0}{2}{0}", end, record, std::string(record.size(), '@'));
    case InputFormat::jsonl: return formatted(R"({{"ab":"ab","text":"{}"}}{})", record, end);
    default: return record + end;
  }
}

// With line numbers and byte offsets.
std::string expected_of(const std::vector<std::string>& patterns, const Sheet& sheet, const GrepOptions& options) {
  std::string expected;
  std::size_t line = 1;
  std::size_t offset = 0;
  for (std::size_t index = 0; index < sheet.records.size(); ++index) {
    const std::string& record = sheet.records[index];
    const std::optional<Places> places = grep_oracle(patterns, record, options);
    if (options.style.printed == Printed::records && places.has_value() != options.invert)
      expected += formatted("{}:{}:{}", line, offset, sheet.stored[index]);
    for (const auto& [begin, end] : options.style.printed == Printed::matches ? places.value_or(Places{}) : Places{})
      expected += formatted("{}:{}:{}\n", line, offset + (options.format == InputFormat::lines ? begin : 0),
                            record.substr(begin, end - begin));
    line += static_cast<std::size_t>(std::ranges::count(sheet.stored[index], '\n'));
    offset += sheet.stored[index].size();
  }
  return expected;
}

GrepOptions random_grep(Random& random) {
  using enum InputFormat;
  GrepOptions options{.format = random.pick({lines, lines, lines, lines, jsonl, fasta, fastq}),
                      .extent = random.pick({Extent::anywhere, Extent::anywhere, Extent::word, Extent::record}),
                      .invert = random.one_in(5),
                      .style = {.line_numbers = true, .byte_offsets = true}};
  if (!options.invert && random.one_in(2)) options.style.printed = Printed::matches;
  options.search = {.max_errors = random.pick({0U, 0U, 1U, 1U, 2U, 3U}),
                    .metric = random.one_in(4) ? Metric::hamming : Metric::edit,
                    .alphabet = options.format == fasta || options.format == fastq ? Alphabet::dna : Alphabet::utf8,
                    .ignore_case = random.one_in(3)};
  return options;
}

class Selecting : public BackendTest {};

TEST_P(Selecting, AgreesWithTheOracle) {
  const Folder folder;
  std::size_t printed = 0;
  for (std::size_t seed = 0; seed < rounds(GetParam() == "emulator" ? 60 : is_gpu() ? 100 : 400); ++seed) {
    Random random(seed);
    GrepOptions options = random_grep(random);
    const auto make = [&, is_ascii = random.one_in(2)](std::size_t length) {
      if (options.search.alphabet == Alphabet::dna) return random.text(length, "AACCGTaN");
      return is_ascii ? random.text(length, "aaabbkK_  ")
                      : random.joined(length, {"a", "a", "a", "b", " ", " ", "é", "É", "€", "\u212A", "k"});
    };
    std::vector<std::string> patterns(random.between(1, 4));
    for (std::string& pattern : patterns) pattern = make(random.one_in(8) ? random.below(3) : random.between(3, 7));
    Sheet sheet;
    std::string content;
    for (std::size_t count = random.below(12); count > 0; --count) {
      std::string record = make(random.pick({0U, 0U, 1U, 3U, 30U}));
      if (random.one_in(2)) record += patterns[random.below(patterns.size())];
      if (options.format == InputFormat::lines && random.one_in(8)) record += "\xC3";
      record += make(random.pick({0U, 0U, 1U, 9U}));
      content += sheet.stored.emplace_back(stored_as(options.format, sheet.records.emplace_back(record), random));
    }
    const std::string path = folder.write("text", random.one_in(4) ? gzip(content) : content);
    const std::string expected = expected_of(patterns, sheet, options);
    printed += expected.size();
    const std::vector<std::string> engines = engines_for({{}, {}, options.search});
    options.search.resources = {.device = device(), .threads = random.pick({1U, 3U})};
    for (const std::size_t chunk_size : {std::size_t{0}, random.between(is_gpu() ? 20 : 1, 50)}) {
      options.search.overrides = {chunk_size == 0 ? "auto" : engines[random.below(engines.size())], chunk_size,
                                  random.pick({0U, 0U, is_gpu() ? 16U : 1U})};
      ASSERT_EQ(printed_by(Grep(PatternList(patterns), options), path), expected)
          << formatted("seed {}, -k {}, {} in chunks of {}: ", seed, options.search.max_errors,
                       options.search.overrides.engine, chunk_size)
          << testing::PrintToString(patterns) << " in\n"
          << content;
    }
    if (options.style.printed == Printed::matches || options.format == InputFormat::fasta ||
        options.format == InputFormat::fastq)
      continue;
    options.style.printed = Printed::nothing;
    ASSERT_EQ(Grep(PatternList(patterns), options).run(Files::at({path})), std::ranges::count(expected, '\n'))
        << "seed " << seed;
  }
  EXPECT_GT(printed, 1000U);
}

// Longer than what is carried in place, than a chunk and than a window; the file is large enough to be mapped.
TEST_P(Selecting, TakesLongLinesWhole) {
  const Folder folder;
  std::string content;
  std::string lines;
  std::string matches;
  Random random(1);
  for (std::size_t line = 1; content.size() < (GetParam() == "emulator" ? 200 * kKiB : 2 * kMiB); ++line) {
    const std::size_t begin = content.size();
    const std::size_t hits = random.below(3);
    for (std::size_t hit = 0; hit <= hits; ++hit) {
      content += random.text(random.pick({5U, 3000U, 40'000U}), "abc ");
      if (hit == hits) break;
      matches += formatted("{}:{}:needle\n", line, content.size());
      content += "needle";
    }
    content += '\n';
    if (hits > 0) lines += formatted("{}:{}:{}", line, begin, content.substr(begin));
  }
  const std::string path = folder.write("text", "\xEF\xBB\xBF" + content);
  for (const std::size_t chunk_size : {0U, 5000U}) {
    for (const bool may_map : {false, true}) {
      GrepOptions options{
          .search = {.resources = {.device = device(), .threads = 3}, .overrides = {.chunk_size = chunk_size}},
          .style = {.line_numbers = true, .byte_offsets = true},
          .may_map_files = may_map};
      EXPECT_TRUE(printed_by(Grep({"needle"}, options), path) == lines);
      options.style.printed = Printed::matches;
      EXPECT_EQ(printed_by(Grep({"needle"}, options), path), matches);
    }
  }
}

WM_RUN_ON(all_backends(), Selecting);

TEST(Grep, SkipsTheRestOfASelectedLine) {
  const Folder folder;
  const std::string path = folder.write("text", std::string(8 * kMiB, 'a') + "\nb\n");
  const Grep grep({"a", "aa"}, {.search = {.resources = {.device = "cpu"}}, .style = {.printed = Printed::nothing}});
  EXPECT_EQ(grep.run(Files::at({path})), 1U);
  EXPECT_LT(grep.usage().devices.at(0).bytes, kMiB);
}

TEST(Grep, HoldsTheMatchesOfFewLinesAtOnce) {
  const Folder folder;
  std::string content;
  while (content.size() < 2 * kMiB) content += "aaaaaaa\n";
  const Grep grep(PatternList(std::vector<std::string>(1000, "a")),
                  {.search = {.resources = {.device = "cpu", .max_memory = 16 * kMiB}},
                   .style = {.printed = Printed::matches},
                   .may_map_files = true});
  EXPECT_EQ(printed_by(grep, folder.write("text", content)).size(), content.size() / 8 * 14);
}

// Another worker is waiting for the pipe's next line by then.
TEST(Grep, StopsWhileAPipeIsIdle) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Descriptor reader(ends[0]);
  const Descriptor writer(ends[1]);
  const auto send = [&](std::string_view text) { return write(writer.get(), text.data(), text.size()) > 0; };
  ASSERT_TRUE(send("a fox\n"));
  Files files = Files::at({formatted("/dev/fd/{}", reader.get())});
  files.finished = [](const FileResult& /*result*/) { return false; };
  const Grep grep({"needle"}, {.search = {.resources = {.device = "cpu", .threads = 3}},
                               .max_count = 1,
                               .style = {.printed = Printed::nothing}});
  const std::jthread later([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    send("needle\n");
  });
  EXPECT_EQ(grep.run(files), 1U);
}

TEST(Grep, ReportsAMappedFileThatShrinks) {
  const Folder folder;
  for (const std::size_t size : {std::size_t{0}, (3 * kMiB) - 10}) {
    std::string content;
    while (content.size() < 3 * kMiB) content += "a fox\n";
    const std::string path = folder.write("text", content);
    const Grep grep({"fox"},
                    {.search = {.resources = {.device = "cpu", .threads = 1}, .overrides = {.chunk_size = 4096}},
                     .may_map_files = true});
    EXPECT_TRUE(is_refused(ErrorKind::input, "became shorter", [&] {
      grep.run(Files::at({path}), [&](std::string_view text) {
        std::filesystem::resize_file(path, size);
        return text.ends_with("a fox\n");
      });
    }));
  }
}

TEST(Grep, RefusesWhatItCannotDo) {
  const Folder folder;
  const std::string path = folder.write("text", std::string(8 * kMiB, 'a'));
  for (const bool may_map : {false, true}) {
    const Grep grep({"b"},
                    {.search = {.resources = {.device = "cpu", .max_memory = 16 * kMiB}}, .may_map_files = may_map});
    EXPECT_TRUE(
        is_refused(ErrorKind::memory, "text: a line or record is longer than", [&] { grep.run(Files::at({path})); }));
  }
  EXPECT_TRUE(is_refused(ErrorKind::request, "no PAM", [] { Grep({"ACGT"}, {.search = {.pam = "NGG"}}); }));
  EXPECT_TRUE(is_refused(ErrorKind::request, "reads lines", [] { Grep({"a"}, {.format = InputFormat::pcap}); }));
  File raw(path, InputFormat::raw);
  EXPECT_TRUE(is_refused(ErrorKind::request, "not open in the format", [&] { Grep({"a"}).run({.first = &raw}); }));
}

}  // namespace
}  // namespace warpmatch::test
