// The `grep` command: beside GNU grep and tre-agrep, and where it differs on purpose.
#include <iterator>
#include <sstream>

#include "base/formatted.hpp"
#include "support/random.hpp"
#include "support/shell.hpp"

namespace warpmatch::test {
namespace {

class GrepCommand : public ShellTest {
 protected:
  // Prints the arguments of each call whose output or status differs.
  [[nodiscard]] std::string beside_gnu_grep(const std::string& calls) const {
    return run(
        "export LC_ALL=C.UTF-8\nsame() {\n ours=$1; shift\n"
        " a=$({ warpmatch grep $ours \"$@\" 2>/dev/null <a; echo $?; } | tr '\\0' @)\n"
        " b=$({ grep -F \"$@\" 2>/dev/null <a; echo $?; } | tr '\\0' @)\n"
        " [ \"$a\" = \"$b\" ] || echo \"$ours $*\"\n}\n" +
        calls);
  }
};

TEST_F(GrepCommand, AgreesWithGnuGrepOnRandomCalls) {
  folder_.write("a", "ab\nb a\n");
  std::istringstream listed(
      "-i -v -w -x -c -l -L -q -s -n -b -o -o -H -h -m0 -m1 -m2 -a -I -A0 -A1 -A3 -B1 -B4 -C1 -2 -z -Z --label=x "
      "--color=always --color=always --no-group-separator");
  const std::vector<std::string> flags{std::istream_iterator<std::string>(listed), {}};
  std::string calls;
  for (std::size_t seed = 0; seed < rounds(500); ++seed) {
    Random random(seed);
    const bool is_strict = random.one_in(4);
    const bool has_nuls = random.one_in(5);
    const std::size_t begin = calls.size();
    calls += formatted("same '{} --chunk-size {} -j {}'", is_strict ? "--strict" : "", random.pick({1, 2, 5, 20, 9999}),
                       random.between(1, 3));
    for (std::size_t count = random.below(6); count > 0; --count) {
      calls += " " + flags[random.below(flags.size())];
    }
    const auto word = [&](std::size_t most) {
      return random.joined(random.between(1, most), {"a", "a", "a", "b", "b", "A", "é", "É", " ", "_", "-", "€"});
    };
    // Under -w, GNU grep finds a word's edge inside a character, and just after a match that it has printed.
    const char* start = calls.find(" -w", begin) != std::string::npos ? "a" : "";
    for (std::size_t count = random.between(1, 3); count > 0; --count)
      calls += formatted(" -e '{}{}'", start, random.one_in(30) ? "" : word(3));
    for (std::size_t file = random.below(3); file > 0; --file) {
      std::string content;
      for (std::size_t line = random.below(14); line > 0; --line) {
        if (!random.one_in(6)) content += word(random.pick({2U, 9U}));
        if (is_strict && random.one_in(4)) content += '\r';
        if (line > 1 || !random.one_in(3)) content += has_nuls && random.one_in(3) ? '\0' : '\n';
      }
      calls += ' ' + (random.one_in(20) ? "absent" : folder_.write(formatted("{}-{}", seed, file), content));
    }
    calls += '\n';
  }
  EXPECT_EQ(beside_gnu_grep(calls), "");
}

TEST_F(GrepCommand, WalksFoldersAsGnuGrepDoes) {
  EXPECT_EQ(
      beside_gnu_grep(
          R"(mkdir -p w/d/e w/d/skip w/far; cd w; for f in a d/a.log d/e/b.txt d/skip/c.log d/.x far/f.log; do echo fox >$f; done
ln -s .. d/e/loop; ln -s ../far d/far; ln -s a.log d/link; ln -s nowhere d/broken
for flags in -r -R -rc -rh -rl '-d skip' -c -L '-r --include=*.log' '-r --exclude=*.log' '-r --exclude=a* --include=*.log' \
    '-r --include=*.log --exclude=a*' '-r --exclude-dir=skip/' '-R --exclude-dir=[de]' '-r --exclude=d/*' '-r --exclude-dir=.'; do
  for paths in '' . d d// d/far a 'd/a.log d/e -'; do set -f; same '' $flags fox $paths; done
done
same '' -m0 -L fox a absent; same '' -w '' a; same '' -12 fox a; same '' -m -2 --color=yes fox a; same '' -c -D skip fox /dev/null a; same '' -c -f /dev/null a; same '' -vc '' a; GREP_COLORS='mt=4:fn=:se=1' same '' -rn --color=always fox)"),
      "");
}

TEST_F(GrepCommand, FindsTheLinesThatTreAgrepDoes) {
  if (!says("tre-agrep -V", "TRE")) GTEST_SKIP() << "tre-agrep is missing";
  Random random(1);
  std::string content;
  for (int line = 0; line < 600; ++line)
    content += random.text(random.below(9), "abcde ") + random.mutate("abcdeabd", random.below(6), true, "abcde ") +
               random.text(random.below(9), "abcde ") + '\n';
  folder_.write("t", content);
  for (const char* errors : {"1", "2", "3"}) {
    const std::string lines = run(formatted("tre-agrep -n -k -E {} abcdeabd t", errors));
    EXPECT_GT(lines.size(), 1000U);
    EXPECT_EQ(run(formatted("warpmatch grep -n -k {} abcdeabd t", errors)), lines);
  }
}

TEST_F(GrepCommand, DiffersOnPurposeUnlessStrict) {
  folder_.write("windows",
                "\xEF\xBB\xBF"
                "fox\r\n\r\n");
  folder_.write("packed", zstd(std::string(99, ' ') + "fox\n"));
  folder_.write("wide", utf16(u"fox\r\n"));
  EXPECT_EQ(run("warpmatch grep -hw fox windows wide; warpmatch grep -c '      fox' packed"), "fox\r\nfox\r\n1\n");
  EXPECT_EQ(run("warpmatch grep --strict -hx fox windows wide; warpmatch grep --strict -c '      fox' packed"),
            "0\nexit 1");
  EXPECT_EQ(run("printf 'fox\\nelk\\n\\n' >t; warpmatch grep -f windows t"),
            "fox\nwarpmatch: warning: windows: line 2: blank lines, which would match everything, are skipped\n");
  EXPECT_EQ(run("warpmatch grep -nxf windows t"), "1:fox\n3:\n");
  EXPECT_TRUE(says("printf 'f\\0o\\0x\\0' | warpmatch grep fox", "UTF-16"));
}

TEST_F(GrepCommand, TakesOnlyAnEarlyNulForBinary) {
  folder_.write("early", std::string(32'767, '\n') + '\0' + "fox\n");
  folder_.write("late", std::string(32'768, '\n') + '\0' + "\nfox\n");
  EXPECT_EQ(run("warpmatch grep fox early late"), "late:fox\nwarpmatch: early: binary file matches\n");
  EXPECT_EQ(run("{ echo; sleep 0.1; tail -c +2 early; } | warpmatch grep fox"),
            "warpmatch: (standard input): binary file matches\n");
}

TEST_F(GrepCommand, AnswersAPipeBeforeItEnds) {
  for (const auto& [writer, flags] : {std::pair{"echo é", ""},
                                      {"echo", "-v"},
                                      {"echo é | gzip", ""},
                                      {"printf 'é\\0'", "-z"},
                                      {R"(echo '{"text":"é"}')", "--input jsonl"}}) {
    EXPECT_EQ(
        run(formatted(
            "rm -f seen; mkfifo seen; {{ {}; cat seen; }} | warpmatch grep {} é | {{ head -c 1 | wc -c; : >seen; }}",
            writer, flags)),
        "1\n");
  }
  EXPECT_EQ(run("mkfifo done; { echo a; echo b; cat done; } | { warpmatch grep -m1 -A1 a; : >done; }"), "a\nb\n");
}

TEST_F(GrepCommand, LeavesStandardInputToOthers) {
  EXPECT_EQ(run("seq 400000 >t; for n in 3 399998; do { warpmatch grep -m1 $n; head -n 1; } <t; done"),
            "3\n4\n399998\n399999\n");
  EXPECT_EQ(run("echo a >a; echo b | { warpmatch grep -q a t t t a -; cat; }"), "b\n");
  EXPECT_EQ(run("echo a | warpmatch grep -hc a t t t - -"), "0\n0\n0\n1\n0\n");
  EXPECT_EQ(run("warpmatch grep -hc 399999 - - <t; warpmatch grep -h -m1 7 - - <t"), "1\n0\n7\n17\n");
  EXPECT_EQ(run("printf '>a\\nAC\\n>b\\nAC\\n' >f; { warpmatch grep --input fasta -m1 AC >/dev/null; cat; } <f"),
            ">b\nAC\n");
}

// With so little memory, the output of what follows a pipe fills the queue.
TEST_F(GrepCommand, TakesPipesAmongSmallAndLargeFilesInTurn) {
  EXPECT_EQ(run(R"(seq 9 >small; seq 99999 >large; gzip -k large; mkfifo p1 p2 p3
for n in 1 2 3; do paths="$paths $(yes small | head -n 40) large.gz p$n large small large"; done
for path in $paths; do case $path in p?) echo pipe ${path#p} ;; *) gzip -dcf $path ;; esac; done >expected
{ for n in 1 2 3; do echo pipe $n >p$n; done & warpmatch grep -hv x -j 6 --max-memory 4M --chunk-size 9K $paths; } >found
cmp expected found; wc -l <found)"),
            "901101\n");
}

TEST_F(GrepCommand, NeedsFewDescriptors) {
  EXPECT_EQ(
      run("mkdir d; for i in $(seq 300); do echo $i >d/$i; done; ulimit -n 24; warpmatch grep -j 4 -r 7 d | wc -l"),
      "57\n");
}

TEST_F(GrepCommand, TellsTheFormatOnlyWhenAskedTo) {
  folder_.write("r.fq", "@a\nAACC\n+\nIIII\n@b\nACAC\n+\nIIII\n");
  EXPECT_EQ(run("warpmatch grep --input auto GGTT r.fq"), "@a\nAACC\n+\nIIII\n");
  EXPECT_EQ(run("warpmatch grep GGTT r.fq"), "exit 1");
  EXPECT_TRUE(says("warpmatch grep -k 1 GGTT r.fq", "r.fq is read as lines"));
}

TEST_F(GrepCommand, SaysWhatIsUnlikelyToBeMeant) {
  folder_.write("long.jsonl",
                formatted(R"({{"meta":{{"text":"fox"}},"body":"{}"}})", std::string(99'999, 'a')) + "\n{}\n");
  folder_.write("p.csv", "pattern\nfox\n");
  for (const auto& [arguments, words] : {std::pair{"-I --input jsonl fox", "have no field 'text'"},
                                         {"--field a --field b fox", "only one --field"},
                                         {"--column a --column b -f p.csv", "only one --column"},
                                         {"-f p.csv", "--patterns-as table"},
                                         {"--field body -f long.jsonl", "JSON and all"},
                                         {"-k 2 -e fox -e éé", "'éé' is no longer than -k"}})
    EXPECT_TRUE(says(formatted("warpmatch grep -c {} long.jsonl", arguments), words));
  EXPECT_EQ(run("warpmatch grep -c --field body -k 2 aaa long.jsonl; warpmatch grep -cxf p.csv p.csv"), "1\n2\n");
}

TEST_F(GrepCommand, GivesNoCountOfADamagedFile) {
  folder_.write("cut", gzip("fox\n") + "\x1F\x8B");
  EXPECT_EQ(run("echo fox >t; warpmatch grep -c fox cut t"),
            "t:1\nwarpmatch: cut: the gzip stream is truncated\nexit 2");
  EXPECT_EQ(run("warpmatch grep fox t found >found"), "warpmatch: found: this file is also the output\nexit 2");
}

}  // namespace
}  // namespace warpmatch::test
