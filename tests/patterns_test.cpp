// Pattern files of each format, and malformed ones.
#include "base/formatted.hpp"
#include "support/compare.hpp"
#include "support/files.hpp"
#include "support/places.hpp"

namespace warpmatch::test {
namespace {

using namespace std::string_literals;

// "name=text", or "name~text" for a pattern that ignores case.
Strings patterns_in(const std::string& name, const std::string& content, const PatternFileOptions& options = {}) {
  const Folder folder;
  PatternList patterns;
  patterns.add_file(folder.write(name, content), options);
  Strings entries;
  for (std::size_t i = 0; i < patterns.size(); ++i)
    entries.push_back(formatted("{}{}{}", patterns.name(i), patterns.ignores_case(i) ? "~" : "=", patterns.text(i)));
  return entries;
}

TEST(PatternFiles, AreLinesOrFasta) {
  EXPECT_EQ(patterns_in("p",
                        "\xEF\xBB\xBF"
                        "a b \r\n\r\n>c"),
            (Strings{"a b =a b ", ">c=>c"}));
  EXPECT_EQ(patterns_in("p", " AC \n \n", {.alphabet = Alphabet::dna}), Strings{"AC=AC"});
  EXPECT_EQ(patterns_in("p.FA.gz", gzip(">g1 x\r\nAC\r\nGT\r\n>g2\nT")), (Strings{"g1=ACGT", "g2=T"}));
  EXPECT_EQ(patterns_in("p", ">g\nAC\n", {.text_is_sequences = true}), Strings{"g=AC"});
  EXPECT_EQ(patterns_in("p", ">g\nAC\n"), (Strings{">g=>g", "AC=AC"}));
}

TEST(PatternFiles, ALetterThatIsNotDnaIsNamedWithItsLine) {
  for (const auto& [content, words] : {std::pair{"AC\n\nAXC\n", "/p: line 3: pattern 'AXC' has 'X'"},
                                       {"g1\tACGT\n", "without spaces or columns"},
                                       {">g\nAC\n", "--patterns-as fasta"}}) {
    const std::string text = content;
    EXPECT_TRUE(is_refused(ErrorKind::input, words, [&] { patterns_in("p", text, {.alphabet = Alphabet::dna}); }));
  }
}

TEST(PatternFiles, AFaultLeavesTheListUnchanged) {
  const Folder folder;
  PatternList patterns{"kept"};
  EXPECT_TRUE(is_refused(ErrorKind::input, "line 3: pattern 'b' is empty",
                         [&] { patterns.add_file(folder.write("p.fa", ">a\nAC\n>b\n")); }));
  ASSERT_EQ(patterns.size(), 1);
  EXPECT_EQ(patterns.text(0), "kept");
}

TEST(PatternList, TakesAViewOfItself) {
  PatternList patterns;
  patterns.add("the first pattern", "its name");
  for (std::size_t index = 0; index < 40; ++index) patterns.add(patterns.text(index), patterns.name(index));
  EXPECT_EQ(patterns.text(40), "the first pattern");
  EXPECT_EQ(patterns.name(40), "its name");
}

TEST(HexFiles, AreReadAsToolsPrintThem) {
  EXPECT_EQ(patterns_in("p.HEX",
                        "\xEF\xBB\xBF"
                        "00ff41\r\n\r\n# note\n 4D 5a \n0x4d5a\n\\x4d\\x5a\n4d:5a"),
            (Strings{"00ff41=\0\xFF"s + 'A', "4D 5a=MZ", "0x4d5a=MZ", "\\x4d\\x5a=MZ", "4d:5a=MZ"}));
  for (const std::string line : {"4D-5A", "0x4d, 0x5a,", "{ 4D 5A }", "|4d 5a|"})
    EXPECT_EQ(patterns_in("p.hex", line + " # note"), Strings{line + "=MZ"});
  for (const std::string line :
       {"4", "4d5", "4g", "4 d", "+4", "0x", "{}", "4d ?? 5a", "0010   4d 5a", "00000000: 4d5a 90"})
    EXPECT_TRUE(is_refused(ErrorKind::input, "line 2: ", [&] { patterns_in("p.hex", "41\n" + line); })) << line;
}

TEST(RuleFiles, GiveEachContentThatIsNotNegated) {
  const std::vector<std::pair<std::string, Strings>> cases{
      {R"(alert tcp any any -> any any (msg:"content:\"x\"\; (y"; content:"a"; nocase; content:!"b"; nocase; content: "c" ; sid: 7;))",
       {"7.1~a", "7.2=c"}},
      {R"(alert http ( sid:8; content:"a",depth 2, nocase; content:"b", fast_pattern; pcre:"/\"[;)]/i" ))",
       {"8.1~a", "8.2=b"}},
      {R"(drop ip any any <> any any (content:"|0D 0a|\;\"\\\:\||0041|;"; sid:1))", {"1.1=\r\n;\"\\:|\0A;"s}},
      {R"(alert tcp any any -> any any (content:"a"; uricontent:"b"; nocase; protected_content:"00"; nocase; sid:1;))",
       {"1.1=a", "1.2~b"}},
      {"var NET [a,b]\r\nalert tcp any any \\\r\n -> any any (content:\"a\\\r\nb\"; \\\r\n sid:1;)\r\n", {"1.1=ab"}},
      {"alert tcp\n(\n # content:\"x\";\n content:\"a\"; /* content:\"y\"; */\n sid:1;\n) # note\n", {"1.1=a"}},
      {"# alert tcp (content:\"x\"; \\\n sid:2;)\n#begin\nalert tcp (content:\"y\"; sid:3;)\n#end\nalert ip (ttl:1;)",
       {}},
      {"# in C:\\logs\\\nalert tcp (content:\"a\"; sid:1;)\nsuppress gen_id 1, sig_id 1\nconfig http (content:\"b\"; "
       "sid:2;)",
       {"1.1=a", "2.1=b"}},
      {R"(alert tcp (pcre:"/["']/i"; content:"a"; pcre:"/[^"]+/R"; content:";"; sid:1;))", {"1.1=a", "1.2=;"}},
      {"alert tcp ( \\\n# content:\"x\"; \\\n content:\"a\"; sid:1;)", {"1.1=a"}},
      {"alert tcp (msg:\"bad content:\"; reference:url,a.org/b_(c)#d; content:\"a\"; sid:1;)", {"1.1=a"}}};
  for (const auto& [rules, contents] : cases) EXPECT_EQ(patterns_in("p.rules", rules), contents) << rules;
}

TEST(RuleFiles, AMalformedRuleIsNamedWithItsLine) {
  const std::string good = "alert tcp any any -> any any (content:\"ok\"; sid:1;)\n";
  for (const auto& [rule, words] : std::vector<std::pair<std::string, std::string>>{
           {R"(alert tcp (content:"a; sid:2;))", "quote is not closed"},
           {R"(alert tcp (msg:"a; content:"b"; sid:2;))", "or a quote"},
           {R"(alert tcp (msg:"a" content:"b"; sid:2;))", "';' missing"},
           {R"(alert tcp (flow:established content:"b"; sid:2;))", "';' missing"},
           {R"(alert tcp (content:a; sid:2;))", "double quotes"},
           {R"(alert tcp (content:""; sid:2;))", "is empty"},
           {R"(alert tcp (content:"|0D 0|"; sid:2;))", "hex digits"},
           {R"(alert tcp (content:"|0D"; sid:2;))", "'|' is not closed"},
           {R"(alert tcp (content:"C:\Windows"; sid:2;))", "no escape"},
           {R"(alert tcp (content:"a" nocase; sid:2;))", "';' missing"},
           {R"(alert tcp (content:"a"; depth:4 nocase; sid:2;))", "runs into nocase"},
           {R"(alert tcp (content:"a", depth 4 nocase; sid:2;))", "runs into nocase"},
           {R"(alert tcp (content:"a";))", "no sid"},
           {R"(alert tcp (content:"a"; sid:x;))", "not a number"},
           {R"(alert tcp (content:"a"; sid:2;)", "')' missing"},
           {R"(alert tcp any any -> any any content:"a"; sid:2;))", "no '('"},
           {"some words", "no '('"},
           {"include other.rules", "its own -f"}}) {
    const auto read = [&, text = formatted("{0}\n{1}\n{0}", good, rule)] { patterns_in("p.rules", text); };
    EXPECT_TRUE(is_refused(ErrorKind::input, "p.rules: line 3: ", read)) << rule;
    EXPECT_TRUE(is_refused(ErrorKind::input, words, read)) << rule;
  }
}

}  // namespace
}  // namespace warpmatch::test
