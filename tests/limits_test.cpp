// Past each stated limit, the command refuses under a cap on its memory and time.
#include "base/arithmetic.hpp"
#include "base/formatted.hpp"
#include "support/shell.hpp"

namespace warpmatch::test {
namespace {

class Limits : public ShellTest {
 protected:
  // A small file that unpacks to `unit` again and again.
  void write_bomb(const std::string& name, std::string_view unit, std::size_t mebibytes, const std::string& head = "") {
    std::string block;
    while (block.size() < kMiB) block += unit;
    const std::string frame = zstd(block);
    std::string packed = zstd(head);
    for (; mebibytes > 0; --mebibytes) packed += frame;
    folder_.write(name, packed);
  }

  // The cap on time only ends a run that would not.
  void expect_refusal(std::size_t cap_mebibytes, const std::string& arguments, std::string_view words) const {
    const std::string output = run(formatted("echo ACGT >text; ulimit -v {}; ulimit -t 20; warpmatch {} -j 1 >rows",
                                             cap_mebibytes * kKiB, arguments));
    EXPECT_TRUE(output.find(words) != std::string::npos && output.ends_with("exit 2")) << arguments << ": " << output;
  }
};

TEST_F(Limits, OfPatterns) {
  write_bomb("endless", "ACGTACGTACGTACG\n", 20'000);
  expect_refusal(1200, "find -f endless text", "endless: a pattern file can hold at most 1 GiB");
  write_bomb("many", "a\n", 200);
  expect_refusal(600, "find -f many text", "many: a pattern file can hold at most 100 million lines");
  write_bomb("long", "A", 65);
  expect_refusal(400, "find -f long text", "is longer than the limit of 64 MiB");
  expect_refusal(400, "grep -f long text", "is longer than the limit of 64 MiB");
  expect_refusal(100, "find -k 65536 ACGT text", "above the limit");
}

TEST_F(Limits, OfLinesAndRecords) {
  write_bomb("name", "n", 20'000, ">");
  expect_refusal(100, "find --input fasta ACGT name", "name is longer than the limit");
  write_bomb("line", "A", 20'000, R"({"text": ")");
  expect_refusal(200, "grep --max-memory 64M C line", "--max-memory");
  expect_refusal(200, "find --max-memory 64M --field text C line", "--max-memory");
  expect_refusal(200, "join --max-memory 64M -k 1 line", "--max-memory");
  write_bomb("record", "A", 20'000, ">a\n");
  expect_refusal(200, "grep --max-memory 64M --input fasta C record", "--max-memory");
  expect_refusal(200, "distance --max-memory 64M --files record text", "--max-memory");
  expect_refusal(200, "align --max-memory 64M text record", "--max-memory");
}

TEST_F(Limits, NoneHoldsForALineThatFindReads) {
  write_bomb("line", "A", 300);
  EXPECT_EQ(run("ulimit -v 100000; warpmatch find -j 1 -c C line"), "0\n");
}

}  // namespace
}  // namespace warpmatch::test
