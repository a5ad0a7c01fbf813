// Files as people save them, cut at every byte; and damaged ones.

#include "base/arithmetic.hpp"
#include "base/formatted.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/places.hpp"
#include "warpmatch/records.hpp"

namespace warpmatch::test {
namespace {

using namespace std::string_literals;

TEST(Lines, AreNumberedWhateverTheirEnds) {
  for (const char* content :
       {"xACGT\n\nAC\nGT ACGT\n", "xACGT\r\n\r\nAC\r\nGT ACGT", "\xEF\xBB\xBFxACGT\n\r\nAC\nGT ACGT\r"}) {
    expect_places(content, {"1:1", "4:3"});
  }
  expect_places("", {});
}

TEST(Raw, KeepsEveryByte) { expect_places("\xEF\xBB\xBF>\r\n\0ACGT"s, {".:7"}, InputFormat::raw); }

TEST(Fasta, GivesTheSameHitsHoweverItIsLaidOut) {
  for (const char* content :
       {">one\nTACGTAC\n>empty\n>two\nGTACGT\n", ">one ACGT>\nTAC\nGTA\nC\n>empty\n\n>two\tx\nGTAC\nGT",
        "\xEF\xBB\xBF\r\n>one\r\nTA\r\nCGTAC\r\n\r\n>empty\r\n> two \r\n GT AC\tGT \r\n"}) {
    expect_places(content, {"one:1", "two:2"});
  }
}

TEST(Fasta, NamesItsFaults) {
  expect_refusal("\nACGT\n>a\nACGT\n", "line 2: FASTA must begin", InputFormat::fasta);
  expect_refusal(">a\nACGTACGTACGT\nACGT>b\nACGT\n", "line 3: there is a '>' inside");
  expect_refusal(";old\n>a\nAC\nGT\n", "line 1: FASTA comments");
  expect_refusal("# made by a tool\n>a\nAC\nGT\n", "line 1: FASTA must begin");
  expect_refusal(">a\n   1 acgtacgtac acgtacgtac\n  21 gt\n", "position numbers");
  expect_refusal(">a\nAC\n;a cat\nGT\n", "line 3: FASTA comments");
  expect_refusal(">a\rACGT\r>b\rACGT\r", "CR alone");
  const Folder folder;
  const std::string path = folder.write("text.fa", formatted(">{:n<70000}\nACGT\n", ""));
  EXPECT_TRUE(is_refused(ErrorKind::input, "name is longer", [&] { places_in(path, InputFormat::automatic, 1000); }));
}

TEST(Lines, ThatEndInACrAloneAreSplitOrWarnedOf) {
  const Folder folder;
  const std::string path = folder.write("mac.txt", "anna\rbob\r");
  EXPECT_NE(File(path).warnings().at(0).find("one line, since its lines end in a CR alone"), std::string::npos);
  const RecordList list(path, {.warn = [](const std::string& warning) { ADD_FAILURE() << warning; }});
  EXPECT_EQ(list.column().bytes, "annabob");
  for (const char* content : {"anna\r\nbob\r\n", "anna\r", "10%\r20%\nend\n"})
    EXPECT_TRUE(File(folder.write("other.txt", content)).warnings().empty()) << content;
}

TEST(Fastq, GivesTheSameHitsHoweverItIsLaidOut) {
  for (const char* content : {"@one\nTACGT\n+\n@ACGT\n@empty\n\n+\n\n@two\nGTACGT\n+two\n+ACGT@\n",
                              "@one x\r\nTAC\r\nGT\r\n+\r\n@@@\r\n+@\r\n\r\n@two\r\nGTACGT\r\n+\r\n>IIIII"}) {
    expect_places(content, {"one:1", "two:2"});
  }
}

TEST(Fastq, NamesItsFaults) {
  const std::string good = "@a\nACGT\n+\nIIII\n";
  expect_refusal(good + "@b\nACGT\n+\nII", "line 5: this FASTQ record is cut short");
  expect_refusal(good + "@b\nACGT\n", "line 5: this FASTQ record is cut short");
  expect_refusal(good + "@b\nACGT\n+\nIIIII\n", "line 5: this FASTQ record's quality and sequence differ");
  expect_refusal(good + "@b\nACGT\n@c\n", "line 5: this FASTQ record has no '+'");
  expect_refusal(good + "ACGT\n", "line 5: a FASTQ record must begin");
}

TEST(JsonLines, GiveOneDecodedField) {
  expect_places(R"({"id":"ACGT","text":"\u00e9\nAC\u0047T"})"
                "\n\r\n"
                R"({"text":null,"in":{"text":"ACGT"}})"
                "\r\n{}\n"
                R"({"text":"AC"})"
                "\n"
                R"( {"text":"GT", "te\u0078t":"ACGT"})",
                {"1:3", "6:0"}, InputFormat::jsonl);
  expect_places(R"({"a":[NaN,-Infinity,123456789012345678901234567890],"text":"\ud83d\ud83d\ude00\\ud83dNaNACGT"})",
                {"1:16"}, InputFormat::jsonl);
}

TEST(JsonLines, NameTheirFaults) {
  for (const auto& [line, words] : {std::pair{R"({"text":"AC)", "does not end"},
                                    {R"({"text":5})", "'text' is not a string"},
                                    {R"([{"text":"a"}])", "not one whole JSON object"},
                                    {"{", "not one whole"},
                                    {"{}{}", "not one whole"},
                                    {R"({"text":"\q"})", "invalid escape"},
                                    {"{\"a\":\"\xE9\"}", "not valid UTF-8"}}) {
    expect_refusal(formatted("{{}}\n\n{}\n{{}}", line), "line 3: ", InputFormat::jsonl);
    expect_refusal(line, words, InputFormat::jsonl);
  }
  const Folder folder;
  const std::string path = folder.write("text", R"({"body":"a"})");
  EXPECT_EQ(File(path, InputFormat::jsonl).warnings().size(), 1U);
  EXPECT_EQ(File(path, FileOptions{.field = "body"}).warnings().size(), 0U);
}

TEST(Files, LargeOnesAreReadInParallel) {
  std::string content;
  Strings expected;
  for (std::size_t record = 0; content.size() < 300 * kKiB; ++record) {
    content += formatted(">r{}\n{}AC\nGT\n", record, std::string(record % 700, 'T'));
    expected.push_back(formatted("r{}:{}", record, record % 700));
  }
  const Folder folder;
  const std::string path = folder.write("text", content);
  for (const std::size_t chunk_size : {0U, 999U})
    EXPECT_EQ(places_in(path, InputFormat::automatic, chunk_size), expected);
}

TEST(Files, ThoseThatWouldGiveNoHitsAreRefused) {
  expect_refusal("\xFD\x37zXZ\0rest"s, "xz");
  expect_refusal("BZh91AY&SY", "bzip2");
  expect_refusal(gzip("BAM\1rest"), "samtools");
  expect_refusal("PK\3\4rest", "zip");
  expect_refusal("A\0C\0G\0T\0"s, "UTF-16 without a byte-order mark");
  expect_refusal("\xFF\xFE\0\0A\0\0\0"s, "UTF-32");
  EXPECT_TRUE(is_refused(ErrorKind::input, "/absent: No such file", [] { File("/absent"); }));
  EXPECT_TRUE(is_refused(ErrorKind::input, "directory", [] { File("/"); }));
}

TEST(Files, AreToldByTheirContent) {
  using enum InputFormat;
  const Folder folder;
  for (const auto& [content, format, alphabet] : {std::tuple{">a\nACGTNNacgu\n", fasta, Alphabet::dna},
                                                  {">p\nMKVLAAGIVGLLLAQWERTY\n", fasta, Alphabet::bytes},
                                                  {"@r\nACGT\n+\nIIII\n", fastq, Alphabet::dna},
                                                  {"> On Monday you wrote:\nI agree.\n", lines, Alphabet::utf8},
                                                  {">the cat sat\n>on the mat\n", lines, Alphabet::utf8},
                                                  {"; settings\n[main]\n>x\n", lines, Alphabet::utf8},
                                                  {">Could you send it?\nSure.\n", lines, Alphabet::utf8},
                                                  {"# Title\n>A quote\nand more\n", lines, Alphabet::utf8},
                                                  {"> a\nCCGAT CCGAT\nTACA\n", fasta, Alphabet::dna},
                                                  {">p\nMKLVEEFQpeptideLLQ\n", fasta, Alphabet::bytes},
                                                  {"@echo off\nrem hello\n", lines, Alphabet::utf8},
                                                  {"ACGT\n", lines, Alphabet::utf8}}) {
    const File file(folder.write("text", content));
    EXPECT_EQ(file.format(), format) << content;
    EXPECT_EQ(file.alphabet(), alphabet) << content;
  }
}

}  // namespace
}  // namespace warpmatch::test
