// Tables of patterns, as spreadsheets save them.
#include "base/formatted.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"

namespace warpmatch::test {
namespace {

// "name=text;" for each.
std::string table_of(const std::string& content, const PatternFileOptions& options = {},
                     const std::string& name = "p.csv") {
  const Folder folder;
  PatternList patterns;
  patterns.add_file(folder.write(name, content), options);
  std::string listed;
  for (std::size_t index = 0; index < patterns.size(); ++index)
    listed += formatted("{}={};", patterns.name(index), patterns.text(index));
  return listed;
}

TEST(Tables, GiveTheSamePatternsHoweverTheyAreSaved) {
  for (const std::string& content : std::initializer_list<std::string>{
           "name,sequence\né€,AC\nb,GT\n",
           "\uFEFFMy, sequence, list;;\r\n;;\r\nSEQ;Note;ID\r\n AC ;\"x; \"\"y\"\"\r\nz\";é€\r\n;;\r\nGT;1,5;b",
           "Sequence\t\n\nmade today\t\n#Name\t Pattern \né€\tAC\xC2\xA0\nb\tGT\t\t\n",
           "sep=;\r\"name\";\"seq\"\r\"é€\"; \" AC\" \r\"b\";\"GT\"\r",
           "id,name,seq\n1,\xE9\x80,AC\nid,name,seq\n2,b,GT\n", utf16(u"name\tseq\r\né€\tAC\r\nb\tGT\r\n"),
           zstd("seq,name,note\nAC,é€,5\" tube\nGT,b\n")}) {
    for (const char* name : {"p.csv", "p.TSV", "p.csv.zst"})
      EXPECT_EQ(table_of(content, {}, name), "é€=AC;b=GT;") << content;
  }
}

TEST(Tables, KeepWhatOnlyLooksLikeStructure) {
  EXPECT_EQ(table_of("pattern\nsequence\n\"a,b\"\nc;d\n\"big\" fox\n"),
            "sequence=sequence;a,b=a,b;c;d=c;d;\"big\" fox=\"big\" fox;");
  EXPECT_EQ(table_of("name,pattern,\nx,sequence,note\n"), "x=sequence;");
  EXPECT_EQ(table_of("SÉQ,seq\na,b\n", {.column = "séq"}, "p.txt"), "a=a;");
  EXPECT_EQ(table_of(",pattern\n0,sequence\n1,fox\n"), "sequence=sequence;fox=fox;");
  EXPECT_EQ(table_of(""), "");
}

TEST(Tables, AreDecodedALineAtATime) { EXPECT_EQ(table_of("pattern\né\n\xE8\n"), "é=é;è=è;"); }

TEST(Tables, WarnOfWhatMayBeMisread) {
  struct Doubt {
    const char* content;
    Alphabet alphabet;
    const char* patterns;
    const char* warning;  // The only one.
  };
  for (const Doubt& doubt : std::initializer_list<Doubt>{
           {"name,seq\n,\nPool 1,\na,AC\nPool 2,\n", Alphabet::dna, "a=AC;", "line 3: rows without a pattern"},
           {"n,word\n1,fox\n2,pattern\n3,owl\n", Alphabet::bytes, "owl=owl;",
            "line 3: this row is taken for the header"},
           {"pattern\n\"a\nb\"\n", Alphabet::bytes, "a\nb=a\nb;", "line 2: this pattern spans lines"},
           {"pattern\r\n\"a\r\nb\"\r\n", Alphabet::bytes, "a\nb=a\nb;", "line 2: this pattern spans lines"},
           {"id,seq\na,ACG TAC GTA\nb,NA\n", Alphabet::dna, "a=ACGTACGTA;b=NA;",
            "line 3: this sequence is far shorter"}}) {
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& text) { warnings.push_back(text); };
    EXPECT_EQ(table_of(doubt.content, {.alphabet = doubt.alphabet, .warn = warn}), doubt.patterns);
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_NE(warnings[0].find(doubt.warning), std::string::npos) << warnings[0];
  }
}

TEST(Tables, NameTheirFaults) {
  for (const auto& [content, words] : {std::pair{"A title\nleft;right\nfox;owl\n", "its columns are 'left', 'right'"},
                                       {"pattern,seq\na,b\n", "more than one column"},
                                       {"ACGT\nGGTT\n", "--patterns-as lines"},
                                       {"name,seq\n\"a\nb\",AC\nc,d,AC\n", "line 4: this row has more cells"},
                                       {"name,seq\n\"a,AC\nb,GT\n", "line 2: a quote"},
                                       {"name,seq\n\"a,AC\n\"b\",GT\n", "line 2: a quote"},
                                       {"name,seq\na,AC\nb,A-C\n", "line 3: pattern 'b'"},
                                       {"PK\3\4rest", "save it as CSV"}}) {
    EXPECT_TRUE(is_refused(ErrorKind::input, words, [text = content] { table_of(text, {.alphabet = Alphabet::dna}); }));
  }
}

}  // namespace
}  // namespace warpmatch::test
