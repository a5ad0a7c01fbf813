// `distance` and `join`, as a shell runs them.
#include "base/formatted.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"
#include "warpmatch/records.hpp"

namespace warpmatch::test {
namespace {

using CompareCommand = ShellTest;

TEST_F(CompareCommand, PrintsDistancesAndAlignments) {
  EXPECT_EQ(run("warpmatch distance naïve naive; warpmatch distance --alphabet bytes naïve naive"), "1\n2\n");
  EXPECT_EQ(run("warpmatch distance -i --metric indel -- -Fox fOX"), "1\n");
  folder_.write("a", "kitten\n\nabc\n");
  folder_.write("b", "sitting\n\nxyzzy");
  EXPECT_EQ(run("warpmatch distance -k 3 --files a - <b"), "3\n0\n>3\n");
  EXPECT_EQ(run("warpmatch distance -k 3 --cigar --files a b"), "3 1X3=1X1=1D\n0 *\n>3 *\n");
  EXPECT_EQ(run("warpmatch distance --files --input raw a b"), "8\n");
  EXPECT_TRUE(says("warpmatch distance ./a ./b", "give --files"));
  EXPECT_TRUE(says("warpmatch distance --stats --files a b", "cpu: 21 bytes in"));
}

TEST_F(CompareCommand, ReadsListsAsPeopleSaveThem) {
  const std::string expected = "1 3 1 Müller Muller\n";
  for (const std::string& content :
       {std::string("Müller\n\nMuller"), std::string("\xEF\xBB\xBFMüller\r\n\r\nMuller\r\n"),
        std::string("Müller\r\rMuller\r"), utf16(u"Müller\r\n\r\nMuller\r\n"),
        gzip("Müller\n\n") + gzip("\xEF\xBB\xBFMuller\n"), zstd("Müller\n\nMuller\n")}) {
    folder_.write("list", content);
    EXPECT_EQ(run("warpmatch join --no-header -k 1 list"), expected);
    EXPECT_EQ(run("cat list | warpmatch join --no-header -k 1"), expected);
  }
  folder_.write("a.jsonl", "{\"name\": \"M\\u00fcller\"}\n{}\n{\"name\": \"Muller\"}\n");
  EXPECT_EQ(run("warpmatch join --no-header -k 1 --field name a.jsonl"), expected);
  folder_.write("a.csv", "Report\n\nid;Name\n1;\"M\xFCller\"\n");
  folder_.write("b.tsv", "surname\tage\n\nMuller \t3\n");
  EXPECT_EQ(run("warpmatch join --no-header -k 1 --column name --column surname a.csv b.tsv"), "4 3 1 Müller Muller\n");
  EXPECT_TRUE(says("warpmatch join -k 1 b.tsv", "give --column"));
  EXPECT_TRUE(says("warpmatch join -k 1 --column name a.csv b.tsv", "its columns are 'surname', 'age'"));
  EXPECT_TRUE(says("warpmatch join -k 1 --input lines a.csv", "record 4 is not UTF-8"));
}

TEST_F(CompareCommand, PairsTheRowsThatWereMeant) {
  folder_.write("a.csv", "text\nhello\n\"\"\nworld\nfoo\n");
  folder_.write("b.csv", "text\nhello\nx\nworld\n\n");
  folder_.write("list", "hello\nx\nworld\n\n");
  folder_.write("both.jsonl", "{\"truth\": \"cat\", \"seen\": \"cot\"}\n");
  EXPECT_EQ(run("warpmatch distance --files --column text a.csv b.csv"), "0\n1\n0\n3\n");
  EXPECT_EQ(run("warpmatch distance --files --column text --column '' a.csv list"), "0\n1\n0\n3\n");
  EXPECT_EQ(run("warpmatch distance --files --field truth --field seen both.jsonl both.jsonl"), "1\n");
  EXPECT_TRUE(
      says("warpmatch distance --files --field txt both.jsonl both.jsonl", "no line has text in the field 'txt'"));
  EXPECT_TRUE(says("printf 'Firm,Acme\\nID,Firm\\n1,Foo\\n' | warpmatch join -k 0 --column firm",
                   "line 2: this row looks like the header"));
  EXPECT_TRUE(says("echo é >e; warpmatch distance --files --input raw e list", "give --alphabet utf8"));
}

// A fixed stride would see only the blank lines, and expect no work.
TEST_F(CompareCommand, EstimatesADoubleSpacedListAsAPlainOne) {
  Random random(1);
  std::string lines;
  for (std::size_t count = 0; count < 25'600; ++count)
    lines.append("\n").append(random.text(20, "abcdefghijklmnop")) += '\n';
  folder_.write("list", lines);
  EXPECT_TRUE(says("warpmatch join -k 1 -j 1 --device cpu --explain list", "an index of 51200 pieces"));
}

TEST_F(CompareCommand, JoinsSequencesByName) {
  folder_.write("a.fa", "\n>one first\nACGU\nacgt\n>none\n>two\nTTTTACGT\n");
  folder_.write("b.fq", "@read\nACGTACGA\n+\nIIIIIIII\n");
  EXPECT_EQ(run("warpmatch join --top 1 a.fa b.fq"),
            "left right cost left_text right_text\none read 1 ACGUacgt ACGTACGA\ntwo read 4 TTTTACGT ACGTACGA\n");
  EXPECT_EQ(run("printf '>a\\nMKVLE\\n>b\\nmkvlq\\n' | warpmatch join --no-header -k 1"), "a b 1 MKVLE mkvlq\n");
}

TEST_F(CompareCommand, ComparesRatiosExactlyAndEscapesText) {
  folder_.write("a", "a\tb\na\t\\\n");
  EXPECT_EQ(run("warpmatch join --no-header --min-ratio .6666666666666666666 a"), "1 2 1 a\\tb a\\t\\\\\n");
  EXPECT_EQ(run("warpmatch join --no-header --min-ratio 0.6666666666666666667 a"), "");
  EXPECT_EQ(run("printf 'abcdefghij\\nabcdefghiX' | warpmatch join --min-ratio 0.90 | wc -l"), "2\n");
  EXPECT_EQ(run("warpmatch join --min-ratio 1.0 /dev/null"), "left right cost left_text right_text\n");
}

TEST_F(CompareCommand, RefusesWithAReason) {
  folder_.write("a", "one\nthree\n");
  folder_.write("cut.gz", gzip(Random(1).text(9000)).substr(0, 900));
  for (const auto& [arguments, reason] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"distance a", "two strings are needed"},
           {"distance --files a /dev/null", "they have 2 and 0 records"},
           {"distance --files - -", "standard input cannot hold both"},
           {"distance --metric hamming a bc", "equal lengths"},
           {"distance --column x a b", "give --files"},
           {"distance -5 a", "put -- before it"},
           {"distance --engine dense a b", "one of auto, diagonals"},
           {"join a", "at least one of"},
           {"join --min-ratio 90 a", "from 0 to 1"},
           {"join --min-ratio 1e-1 a", "from 0 to 1"},
           {"join --top 0 a", "from 1 up"},
           {"join -k 1 a missing", "missing: No such file"},
           {"join -k 1 cut.gz", "cut.gz"},
           {"join -k 1 --max-memory 16 a", "raise --max-memory"}}) {
    const std::string output = run(formatted("warpmatch {}", arguments));
    EXPECT_TRUE(output.starts_with("warpmatch: ") && output.find(reason) != std::string::npos) << output;
    EXPECT_TRUE(output.ends_with("2")) << output;
  }
}

// Names and sequences are cut wherever a piece of the file ends.
TEST(RecordLists, HoldRecordsLargerThanAPiece) {
  Random random(1);
  std::vector<std::pair<std::string, std::string>> records;
  std::string fasta;
  std::string json;
  for (std::size_t index = 0; index < 100; ++index) {
    const auto& [name, text] = records.emplace_back(random.text(random.below(60'000), "xyz"),
                                                    random.text(index == 50 ? 2'500'000 : random.below(3) * 9000));
    fasta += formatted(">{} more\n{}\n", name, text);
    json += formatted("{{\"text\": \"{}\"}}\n", text);
  }
  const Folder folder;
  const RecordList named(folder.write("a.fa", fasta));
  const RecordList numbered(folder.write("a.jsonl", json), {.file = {.format = InputFormat::jsonl}});
  ASSERT_EQ(std::pair(named.size(), numbered.size()), std::pair(records.size(), records.size()));
  for (std::size_t index = 0; index < records.size(); ++index) {
    EXPECT_TRUE(named.name(index) == records[index].first && named.text(index) == records[index].second) << index;
    EXPECT_TRUE(numbered.name(index) == std::to_string(index + 1) && numbered.text(index) == records[index].second)
        << index;
  }
}

}  // namespace
}  // namespace warpmatch::test
