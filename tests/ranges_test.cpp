// Ranges that cover a file, and shards of a command: together the same as the whole, wherever they are cut.
#include "base/formatted.hpp"
#include "support/backend.hpp"
#include "support/compare.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"

namespace warpmatch::test {
namespace {

struct Cuttable {
  std::string content;
  InputFormat format;
  bool is_divisible = true;
};

std::vector<Cuttable> cuttable_files(Random& random) {
  std::string lines = "\xEF\xBB\xBF";
  std::string json;
  std::string fasta = "\n";
  std::string fastq;
  std::string wrapped;
  for (int record = 0; record < 14; ++record) {
    const std::string text = random.text(record == 0 ? 9 : random.pick({0U, 9U, 30U, 90U}));
    const std::string end = random.pick({"\n", "\r\n"});
    const std::string quality = random.text(text.size(), "@+>");
    lines += text + (record < 13 ? end : "ACGTA");
    json += text.empty() ? end : formatted(R"({{"text": "{}"}}{})", text, end);
    fasta += formatted(">r{0} >x{1}{2}{1}{2}{1}", record, end, text);
    fastq += formatted("@r{0}{1}{2}{1}+{1}{3}{1}", record, end, text, quality);
    wrapped += formatted("@r{0}\n{1}\n{1}\n+\n{2}\n{2}\n", record, text, quality);
  }
  return {{lines, InputFormat::lines},
          {lines, InputFormat::raw},
          {json, InputFormat::jsonl},
          {fasta, InputFormat::fasta},
          {fastq, InputFormat::fastq},
          {wrapped, InputFormat::fastq, false},
          {gzip(fasta), InputFormat::fasta, false}};
}

class Ranges : public BackendTest {
 protected:
  // Ends with the number of records.
  static std::string rows_between(const Searcher& searcher, const std::string& path, InputFormat format,
                                  const std::vector<std::uint64_t>& cuts, bool counts_earlier_lines) {
    Files files = Files::at(std::vector(cuts.size() - 1, path), {.format = format});
    files.range_of = [&](std::uint64_t file) { return ByteRange{cuts[file], cuts[file + 1], counts_earlier_lines}; };
    const bool has_names = format == InputFormat::fasta || format == InputFormat::fastq;
    const bool counts_from_start = format == InputFormat::raw || (counts_earlier_lines && !has_names);
    std::uint64_t records = 0;
    files.finished = [&](const FileResult& result) {
      if (result.error != nullptr) throw Error(*result.error);
      records = counts_from_start ? std::max(records, result.records) : records + result.records;
      return true;
    };
    std::string rows;
    searcher.find(files, [&](std::span<const Match> matches) {
      for (const auto& [hit, name, text, cigar] : matches)
        rows += formatted("{} {} {} {} {} {}\n", hit.record + (counts_from_start ? 0 : records),
                          has_names || counts_from_start ? name : "", hit.start, hit.end, text, cigar);
      return true;
    });
    return rows + std::to_string(records);
  }
};

TEST_P(Ranges, HaveEachHitOnce) {
  Random random(1);
  const Folder folder;
  for (const auto& [content, format, is_divisible] : cuttable_files(random)) {
    const std::string path = folder.write("text", content);
    EXPECT_EQ(File(path, format).is_divisible(), is_divisible);
    for (std::size_t round = 0; round < rounds(GetParam() == "emulator" ? 1 : 12); ++round) {
      const Searcher searcher({"ACGTA", "TTGCAT"}, {.max_errors = 1 + static_cast<unsigned>(random.below(2)),
                                                    .alphabet = random.pick({Alphabet::dna, Alphabet::utf8}),
                                                    .report = random.pick({Report::sites, Report::ends, Report::best}),
                                                    .window = random.pick<Window>({{}, {}, {3, 200}, {-70, -2}}),
                                                    .resources = {.device = device(), .threads = 3},
                                                    .overrides = {.chunk_size = random.pick({0U, 40U})}});
      std::vector<std::uint64_t> cuts{0};
      while (cuts.back() < content.size()) cuts.push_back(cuts.back() + (round == 1 ? 1 : random.below(200)));
      const bool counts = random.one_in(2);
      ASSERT_EQ(rows_between(searcher, path, format, cuts, counts),
                rows_between(searcher, path, format, {0, ByteRange().to}, counts))
          << static_cast<int>(format) << ", round " << round;
    }
  }
}

WM_RUN_ON(all_backends(), Ranges);

class Shards : public ShellTest {
 protected:
  Shards() {
    Random random(2);
    const std::vector<Cuttable> files = cuttable_files(random);
    for (const auto& [name, index] :
         {std::pair("a.fa", 3U), {"b.txt", 0U}, {"c.fa.gz", 6U}, {"d.fq", 4U}, {"e.json", 2U}})
      folder_.write(name, files[index].content);
    folder_.write("empty", "");
  }

  // Each shard that has a part of b.txt repeats this warning. All other messages must agree.
  [[nodiscard]] std::string run_mixed(const std::string& script) const {
    return run("{ " + script + "; } 2>messages; grep -v 'b.txt does not look like DNA' messages; true");
  }
  [[nodiscard]] std::string in_shards(int count, const std::string& command) const {
    return run_mixed(formatted("for i in $(seq {0}); do warpmatch {1} --shard $i/{0}; done", count, command));
  }
};

TEST_F(Shards, FollowEachOtherAsOneRun) {
  for (const std::string command :
       {"find --no-header -k 1 ACGTA empty a.fa b.txt missing c.fa.gz d.fq b.txt",
        "find --no-header --field text ACG e.json", "find --format bed --input raw ACG b.txt c.fa.gz",
        "grep -n ACGT a.fa b.txt empty c.fa.gz d.fq", "grep -c --input auto -k 1 ACGTA a.fa c.fa.gz"}) {
    const std::string whole = run_mixed("warpmatch " + command);
    EXPECT_GT(whole.size(), 10U);
    for (const int count : {1, 2, 13}) EXPECT_EQ(in_shards(count, command), whole) << command;
  }
  EXPECT_EQ(in_shards(3, "grep -rl --include '?.*' ACG"), "a.fa\nb.txt\nc.fa.gz\nd.fq\ne.json\n");
  EXPECT_EQ(run("printf 'a\\na\\na\\na\\n' >four; warpmatch find a four --format bed --shard 2/2"),
            "3 0 1 a 0 .\n4 0 1 a 0 .\n");
}

TEST_F(Shards, RefuseWhatCannotBeShared) {
  for (const char* shard : {"0/2", "3/2", "1", "1/", "/2", "1/2/3", "-1/2", "1/99999999999"})
    EXPECT_TRUE(says(formatted("warpmatch find a b.txt --shard={}", shard), "I from 1 to N")) << shard;
  EXPECT_TRUE(says("warpmatch find a --shard 1/2 <b.txt", "needs regular files"));
  EXPECT_TRUE(says("echo '>' x '>' >>a.fa; echo 'A>' >>a.fa; warpmatch find A a.fa -c --shard 2/2", "a.fa, from byte"));
}

}  // namespace
}  // namespace warpmatch::test
