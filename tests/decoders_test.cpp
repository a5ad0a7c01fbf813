// Compressed and UTF-16 files, whole and damaged.
#include "base/arithmetic.hpp"
#include "base/formatted.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/places.hpp"
#include "support/random.hpp"

namespace warpmatch::test {
namespace {

using namespace std::string_literals;

TEST(Compression, EveryTruncationIsAnError) {
  const std::string content = Random(1).text(200) + '\n';
  for (const std::string& whole : {gzip(content), zstd(content), bgzip(content, 150)}) {
    for (std::size_t size = 4; size < whole.size(); ++size) expect_refusal(whole.substr(0, size), "truncated");
  }
}

TEST(Compression, EachPartOfAGzipHeaderCounts) {
  const std::string body = gzip("ACGT").substr(10);
  const std::string summed("\x1F\x8B\x08\x02\0\0\0\0\0\x03", 10);
  const Folder folder;
  EXPECT_EQ(places_in(folder.write("text", summed + "\xA7\x77" + body), InputFormat::lines, 0), Strings{"1:0"});
  expect_refusal(summed + "--" + body, "its header's checksum is wrong");
  // bgzip's subfield need not be the first.
  expect_refusal(std::string("\x1F\x8B\x08\x04\0\0\0\0\0\x03\x0B\0XY\1\0-BC\2\0--", 23) + body,
                 "end marker is missing");
}

TEST(Compression, DamageIsAnErrorButPaddingIsNot) {
  const Folder folder;
  EXPECT_EQ(places_in(folder.write("text", gzip("ACGT\n") + "\0\0\0"s), InputFormat::automatic, 0), Strings{"1:0"});
  for (const char first : {'P', '^'}) {
    const std::string path = folder.write("text", first + "*M\x18\1\0\0\0x"s + zstd("ACGT\n"));
    EXPECT_EQ(places_in(path, InputFormat::automatic, 0), Strings{"1:0"});
  }
  for (auto [bytes, checksum] : {std::pair{gzip("ACGT\n"), 6U}, {zstd("ACGT\n"), 2U}}) {
    expect_refusal(bytes + "junk and more", "other bytes follow");
    bytes[bytes.size() - checksum] ^= 1;
    expect_refusal(bytes, "checksum");
  }
}

// Enough to go beyond what is read to tell the format.
class ManyBlocks : public testing::Test {
 protected:
  ManyBlocks() {
    for (std::size_t line = 1; content_.size() < 400 * kKiB; ++line) {
      content_.append(line % 300, 'T') += "ACGT\n";
      places_.push_back(formatted("{}:{}", line, line % 300));
    }
  }

  const Folder folder_;
  std::string content_;
  Strings places_;
};

TEST_F(ManyBlocks, OfBgzipMayMixWithOtherMembers) {
  const std::string first = content_.substr(0, 100'000);
  const std::string second = content_.substr(100'000, 100'000);
  const std::string third = content_.substr(200'000);
  for (const std::string& bytes : {bgzip(content_, 65'280), bgzip(first, 999) + gzip(second) + bgzip(third, 30'000)}) {
    for (const std::size_t chunk_size : {0U, 5000U, 70'000U})
      EXPECT_EQ(places_in(folder_.write("text", bytes), InputFormat::automatic, chunk_size), places_);
  }
}

TEST_F(ManyBlocks, OfBgzipAreEachChecked) {
  const std::string whole = bgzip(content_, 10'000);
  const std::size_t blocks = whole.size() - bgzip("", 1).size();
  expect_refusal(whole.substr(0, blocks), "end marker is missing");
  for (const std::size_t from_end : {2U, 4U, 6U, 20U}) {
    std::string bytes = whole;
    bytes[blocks - from_end] ^= 1;
    EXPECT_TRUE(is_refused(ErrorKind::input, "damaged",
                           [&] { places_in(folder_.write("text", bytes), InputFormat::automatic, 0); }));
  }
}

TEST_F(ManyBlocks, GiveTheHitsBeforeTheirDamage) {
  std::string bad_block = bgzip("ACGT\n", 9);
  bad_block[20] ^= 1;
  for (const std::size_t size : {std::size_t{1000}, content_.size()}) {
    const std::string lines = content_.substr(0, content_.rfind('\n', size) + 1);
    for (const std::string& bytes : {gzip(lines) + "\x1F\x8B", bgzip(lines, 5000) + bad_block}) {
      std::size_t hits = 0;
      EXPECT_TRUE(is_refused(ErrorKind::input, "the gzip stream is", [&] {
        Searcher({"ACGT"}, {.resources = {.device = "cpu"}})
            .find(File(folder_.write("text", bytes)), [&](auto matches) {
              hits += matches.size();
              return true;
            });
      }));
      EXPECT_EQ(hits, std::ranges::count(lines, '\n'));
    }
  }
}

TEST(Utf16, IsReadAsItsUtf8) {
  for (const bool is_big_endian : {false, true}) {
    expect_places(utf16(u"é€😀ACGT\r\n\xD83D"
                        u"ACGT\xDE00\nACGT\xD83D",
                        is_big_endian),
                  {"1:9", "2:3", "3:0"});
    expect_places(utf16(u"\uFEFF>s\r\nAC\r\nGT", is_big_endian), {"s:0"});
    expect_refusal(utf16(u"ACGT\n", is_big_endian) + 'A', "half a character");
    for (const char16_t* start : {u"Müller ACGT\n", u"Привет, ACGT\n"})
      expect_refusal(utf16(start, is_big_endian).substr(2), "without a byte-order mark");
  }
  // Some pair lies across each of the decoder's seams.
  std::u16string faces = u"a";
  for (int count = 0; count < 100'000; ++count) faces += u"😀";
  const Folder folder;
  for (const std::size_t skipped : {0U, 1U})
    EXPECT_EQ(Searcher({"😀"}, {.resources = {.device = "cpu"}})
                  .count(File(folder.write("text", utf16(faces.substr(skipped))))),
              100'000U);
}

TEST(Verbatim, KeepsEveryStoredByte) {
  const Folder folder;
  const Searcher searcher({"\x1F\x8B", "\xFF\xFE"}, {.resources = {.device = "cpu"}});
  for (const std::string& bytes : {gzip("a"), utf16(u"a")})
    EXPECT_EQ(searcher.count(File(folder.write("text", bytes), {.format = InputFormat::lines, .verbatim = true})), 1U);
}

}  // namespace
}  // namespace warpmatch::test
