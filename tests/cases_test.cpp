// One table of cases with answers worked out from the manual, run on every backend, engine, carrier and chunk size.
#include "support/backend.hpp"
#include "support/compare.hpp"

namespace warpmatch::test {
namespace {

using namespace std::string_literals;

struct Case {
  std::string name;
  Query query;
  std::vector<std::string> rows;  // Record, pattern, strand, start, end, cost and CIGAR.
};

std::vector<Case> cases() {
  const SearchOptions dna{.alphabet = Alphabet::dna};
  const SearchOptions forward{.alphabet = Alphabet::dna, .strand = Strands::forward};
  const SearchOptions one_edit{.max_errors = 1};
  const SearchOptions one_mismatch{.max_errors = 1, .metric = Metric::hamming};
  const std::string long_pattern = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.,";
  return {
      {"no patterns", {{}, {"abc"}}, {}},
      {"no records", {{"a"}, {}}, {}},
      {"empty records count", {{"a"}, {"", "", "a", ""}}, {"2 0 . 0 1 0 1="}},
      {"longer than the text", {{"abcd"}, {"abc"}}, {}},
      {"overlaps", {{"aa"}, {"aaaa"}}, {"0 0 . 0 2 0 2=", "0 0 . 1 3 0 2=", "0 0 . 2 4 0 2="}},
      {"order is by end, then pattern",
       {{"hers", "he", "she", "he"}, {"ushers"}},
       {"0 1 . 2 4 0 2=", "0 2 . 1 4 0 3=", "0 3 . 2 4 0 2=", "0 0 . 2 6 0 4="}},
      {"no hit crosses records", {{"abcd"}, {"xab", "cdx", "abcd"}}, {"2 0 . 0 4 0 4="}},
      {"a line end is no text", {{"b\nc", "b\r", "\n"}, {"xab", "cd"}}, {}},
      {"any byte", {{"\0\xFF"s, "\0"s}, {"a\0\xFF\0"s}}, {"0 1 . 1 2 0 1=", "0 0 . 1 3 0 2=", "0 1 . 3 4 0 1="}},
      {"no NULs beyond the text", {{"a\0"s, "\0b"s}, {"ba"}}, {}},
      {"only letters fold", {{"a[1"}, {"A[1 a{1 A[\x11"}, {.ignore_case = true}}, {"0 0 . 0 3 0 3="}},
      {"both strands", {{"AAC"}, {"aacgGTT"}, dna}, {"0 0 + 0 3 0 3=", "0 0 - 4 7 0 3="}},
      {"one strand",
       {{"AAC"}, {"aacgGTT"}, {.alphabet = Alphabet::dna, .strand = Strands::reverse}},
       {"0 0 - 4 7 0 3="}},
      {"a palindrome is on both", {{"GAATTC"}, {"GAATTC"}, dna}, {"0 0 + 0 6 0 6=", "0 0 - 0 6 0 6="}},
      {"U is T", {{"GUT"}, {"gtu"}, forward}, {"0 0 + 0 3 0 3="}},
      {"text letters are subsets",
       {{"CR"}, {"CACGCRCNCT"}, forward},
       {"0 0 + 0 2 0 2=", "0 0 + 2 4 0 2=", "0 0 + 4 6 0 2="}},
      {"N matches letters only", {{"NN"}, {"N-nA*"}, forward}, {"0 0 + 2 4 0 2="}},
      {"B is not C", {{"ACG"}, {"ABGAcG"}, forward}, {"0 0 + 3 6 0 3="}},
      {"mismatches", {{"abcd"}, {"abxdabcdacd"}, one_mismatch}, {"0 0 . 0 4 1 2=1X1=", "0 0 . 4 8 0 4="}},
      {"a window must fit its record", {{"abcd"}, {"a", "bcd"}, one_mismatch}, {}},
      {"a substitution", {{"GATTACA"}, {"CCGATCACACC"}, one_edit}, {"0 0 . 2 9 1 3=1X3="}},
      {"an extra letter", {{"abcdef"}, {"__abcxdef__"}, one_edit}, {"0 0 . 2 9 1 3=1D3="}},
      {"a missing letter", {{"abcdef"}, {"__abdef__"}, one_edit}, {"0 0 . 2 7 1 2=1I3="}},
      {"cut off by the record's start", {{"abcdef"}, {"a", "bcdef"}, one_edit}, {"1 0 . 0 5 1 1I5="}},
      {"cut off by the record's end", {{"abcdef"}, {"abcde", "f"}, one_edit}, {"0 0 . 0 5 1 5=1I"}},
      {"ties go right", {{"abcdef"}, {"abcdex_"}, one_edit}, {"0 0 . 0 6 1 5=1X"}},
      {"exact matches are never shadowed", {{"aaa"}, {"aaaa_"}, one_edit}, {"0 0 . 0 3 0 3=", "0 0 . 1 4 0 3="}},
      {"all ends",
       {{"abcd"}, {"abcd_"}, {.max_errors = 1, .report = Report::ends}},
       {"0 0 . 0 3 1 3=1I", "0 0 . 0 4 0 4=", "0 0 . 0 5 1 4=1D"}},
      {"a text's N is no base",
       {{"GGGGGG"}, {"GGNNGG", "GGNGGG"}, {.max_errors = 1, .alphabet = Alphabet::dna}},
       {"1 0 + 0 6 1 2=1X3="}},
      {"the PAM has no errors",
       {{"GACTTC"}, {"GACATCTGG", "GACTTCTGT"}, {.max_errors = 1, .alphabet = Alphabet::dna, .pam = "NGG"}},
       {"0 0 + 0 9 1 3=1X5="}},
      {"each PAM is a hit, shadowed or not",
       {{"GACTTC"}, {"GACTTCAGGG"}, {.max_errors = 1, .alphabet = Alphabet::dna, .pam = "NGG"}},
       {"0 0 + 0 9 0 9=", "0 0 + 0 10 1 6=1D3="}},
      {"on the minus strand, PAMs share an end and the walk is mirrored",
       {{"GACTTC"}, {"CCCTGAAGTC", "CCTGAGTC"}, {.max_errors = 1, .alphabet = Alphabet::dna, .pam = "NGG"}},
       {"0 0 - 0 10 1 3=1D6=", "0 0 - 1 10 0 9=", "1 0 - 0 8 1 5=1I3="}},
      {"the best of each record, with ties",
       {{"abcd", "abce"},
        {"abcx", "abxd_abce", "x"},
        {.max_errors = 1, .metric = Metric::hamming, .report = Report::best}},
       {"0 0 . 0 4 1 3=1X", "0 1 . 0 4 1 3=1X", "1 1 . 5 9 0 4="}},
      {"a window is the whole record",
       {{"abcd"}, {"abcdabcdabcd", "ab"}, {.max_errors = 1, .window = {1, -5}}},
       {"0 0 . 1 4 1 1I3=", "0 0 . 4 7 1 3=1I"}},
      {"a window from the end", {{"ab"}, {"ab_ab_ab", "ab"}, {.window = {-4}}}, {"0 0 . 6 8 0 2=", "1 0 . 0 2 0 2="}},
      {"positions are bytes, and the CIGAR counts code points",
       {{"né"},
        {"\xFF"
         "é né"},
        {.alphabet = Alphabet::utf8}},
       {"0 0 . 4 7 0 2="}},
      {"errors count code points",
       {{"naive", "文字列"}, {"naïve", "文\xE5\xAD列 文𐐀列"}, {.max_errors = 1, .alphabet = Alphabet::utf8}},
       {"0 0 . 0 6 1 2=1X2=", "1 1 . 9 19 1 1=1X1="}},
      {"no code point crosses records",
       {{"aé"}, {"a\xC3", "\xA9"}, {.alphabet = Alphabet::utf8, .ignore_case = true}},
       {}},
      {"simple case folding",
       {{"σß", "i"}, {"Σẞςßσssİı"}, {.alphabet = Alphabet::utf8, .ignore_case = true}},
       {"0 0 . 0 5 0 2=", "0 0 . 5 9 0 2="}},
      {"letters that fold to ASCII",
       {{"ks"}, {"é\u212Aſ"}, {.alphabet = Alphabet::utf8, .ignore_case = true}},
       {"0 0 . 2 7 0 2="}},
      {"three words",
       {{long_pattern}, {"!!"s + std::string(long_pattern).erase(32, 1)}, one_edit},
       {"0 0 . 2 67 1 32=1I33="}},
  };
}

TEST(Oracle, GivesTheAnswersOfTheTable) {
  for (const Case& entry : cases()) EXPECT_EQ(to_strings(oracle(entry.query)), entry.rows) << entry.name;
}

using Cases = BackendTest;

TEST_P(Cases, GiveTheOraclesHits) {
  for (auto [name, query, rows] : cases()) {
    const std::vector<Row> expected = oracle(query);
    for (const std::string& engine : engines_for(query)) {
      if (!takes_round()) continue;
      for (const Carrier carrier : carriers_for(query, is_gpu())) {
        for (const unsigned chunk_size : {0U, 1U, 5U}) {
          if (GetParam() == "emulator" && chunk_size == 1 && carrier > Carrier::gpu_memory) continue;  // For time.
          query.options.resources = {.device = device(), .threads = 2};
          query.options.overrides = {.engine = engine, .chunk_size = chunk_size, .hit_buffer = chunk_size / 5};
          ASSERT_TRUE(finds(query, carrier, expected)) << name;
        }
      }
    }
  }
}

WM_RUN_ON(all_backends(), Cases);

}  // namespace
}  // namespace warpmatch::test
