// The command, as a shell runs it.
#include "base/formatted.hpp"
#include "support/shell.hpp"

namespace warpmatch::test {
namespace {

class Command : public ShellTest {
 protected:
  Command() {
    folder_.write("genome.fa.gz", gzip(">chr1 first\nCCGATC\nACACC\n>chr2\nttgtaatcgg\n"));
    folder_.write("guides.fa", ">guide\nGATTACA\n");
    folder_.write("notes.txt", "a [ERROR] here\r\nlanguage and Langage\n");
  }
};

TEST_F(Command, ReadsRulesAndHexAndWarnsOfTheirMisuse) {
  const std::string files =
      R"(echo 'alert tcp (content:"LANG"; nocase; content:"Lang"; content:"|0D 0A|"; sid:5;)' >p.rules; )";
  EXPECT_EQ(run(files + "warpmatch find --input raw --format bed -f p.rules notes.txt"),
            ". 14 16 5.3 0 .\n. 16 20 5.1 0 .\n. 29 33 5.1 0 .\n. 29 33 5.2 0 .\n");
  EXPECT_EQ(run("echo 5b45 | warpmatch find --patterns-as hex -f - --format bed notes.txt"), "1 2 4 5b45 0 .\n");
  EXPECT_TRUE(says(files + "warpmatch find -f p.rules notes.txt", "such as '5.3', cannot match"));
  EXPECT_TRUE(says(files + "warpmatch find -f - notes.txt <p.rules", "give --patterns-as snort"));
  EXPECT_TRUE(says("cp notes.txt a.pcap; warpmatch find a a.pcap", "does not begin as a capture"));
  EXPECT_TRUE(says("warpmatch find -c --input pcap a notes.txt", "none of its hits are counted"));
}

TEST_F(Command, FindsGuidesOnBothStrands) {
  EXPECT_EQ(run("warpmatch find -k 1 -f guides.fa genome.fa.gz"),
            "file record pattern strand start end cost match cigar\n"
            "genome.fa.gz chr1 guide + 2 9 1 GATCACA 3=1X3=\n"
            "genome.fa.gz chr2 guide - 1 8 0 tgtaatc 7=\n");
  EXPECT_EQ(run("warpmatch find --format bed --strand reverse GATTACA <genome.fa.gz"), "chr2 1 8 GATTACA 0 -\n");
  EXPECT_EQ(run("cat genome.fa.gz | warpmatch find -ck1 -f guides.fa - genome.fa.gz"), "4\n");
}

TEST_F(Command, PrintsEachFormat) {
  EXPECT_EQ(run("warpmatch find -k 1 --count-by pattern -f guides.fa -e TTTTTTT genome.fa.gz genome.fa.gz"),
            "pattern cost0 cost1\nguide 2 2\nTTTTTTT 0 0\n");
  EXPECT_EQ(run(R"(printf 'é"\\\t\033\377' >x; warpmatch find --format jsonl -f x x)"),
            R"({"file":"x","record":"1","pattern":"é\"\\\t\u001b\\xff","strand":".","start":0,"end":7,"cost":0,)"
            R"("match":"é\"\\\t\u001b\\xff","cigar":"7="})"
            "\n");
  EXPECT_EQ(run("cat genome.fa.gz | warpmatch find -k 1 --format sam --pam Na -e gauua --chunk-size 3"),
            "@HD VN:1.6 SO:unsorted\n@PG ID:warpmatch PN:warpmatch\n@SQ SN:chr1 LN:11\n@SQ SN:chr2 LN:10\n"
            "gauua 0 chr1 3 255 3=1X3= * 0 0 GATTANA * NM:i:1\n"
            "gauua 16 chr2 1 255 2=1D5= * 0 0 TNTAATC * NM:i:1\n"
            "gauua 16 chr2 2 255 7= * 0 0 TNTAATC * NM:i:0\n");
}

TEST_F(Command, NeverCountsACarriageReturnInARecordsLength) {
  EXPECT_EQ(run("printf 'ACGTA\\r\\n' >t; for size in 1 5 6 7; do\n"
                "warpmatch find --alphabet dna --format sam --chunk-size $size GG t; done | grep @SQ | uniq"),
            "@SQ SN:1 LN:5\n");
}

TEST_F(Command, WritesSamThatSamtoolsAccepts) {
  if (!says("samtools --version", "htslib")) GTEST_SKIP() << "samtools is missing";
  // More rows than are held in memory, and names that SAM would misread.
  EXPECT_EQ(
      run("{ printf '>empty\\n>*é(+)\\n'; yes GATTACA | head -n 30000; } >t.fa; printf '>@%0300d\\nGATTACA\\n' 0 "
          ">p.fa\n"
          "warpmatch find --format sam -f p.fa t.fa genome.fa.gz | samtools view -b | samtools view | cut -f 3 | uniq "
          "-c | xargs"),
      "30000 %2A%C3%A9%28+%29 1 chr2\n");
}

TEST_F(Command, ShowsProgressOnlyOnATerminal) {
  const std::string slow = "{ echo a; sleep 1.2; echo a; } | warpmatch find -c a";
  EXPECT_EQ(run(slow), "2\n");
  EXPECT_TRUE(says("TERM=xterm script -qc '" + slow + "' /dev/null", "MB in 0:0"));
  // The reader holds up a search whose size is known.
  EXPECT_TRUE(
      says("yes | head -n 300000 >y; TERM=xterm script -qc 'warpmatch find y y --chunk-size 100K | { sleep 1.2; wc -l; "
           "}' /dev/null",
           " left"));
}

TEST_F(Command, FindsWordsInLines) {
  EXPECT_EQ(run("warpmatch find language notes.txt -i -k 1 --no-header"),
            "notes.txt 2 language . 0 8 0 language 8=\nnotes.txt 2 language . 13 20 1 Langage 4=1I3=\n");
  EXPECT_EQ(run("warpmatch find -c '[ERROR]' notes.txt"), "1\n");
  EXPECT_EQ(run("warpmatch find -c -e -x -- notes.txt"), "0\n");
}

TEST_F(Command, EscapesEveryField) {
  EXPECT_EQ(run("printf 'a\\t\\033\\377\\\\' >'x\ty'; warpmatch find --no-header -f x?y x?y"),
            "x\\ty 1 a\\t\\x1b\\xff\\\\ . 0 5 0 a\\t\\x1b\\xff\\\\ 5=\n");
}

TEST_F(Command, GoesOnAfterAFileThatCannotBeRead) {
  EXPECT_EQ(run("warpmatch find -c here absent notes.txt"), "1\nwarpmatch: absent: No such file or directory\nexit 2");
}

TEST_F(Command, NeverLosesAStrandSilently) {
  EXPECT_EQ(run(": >empty.fa; warpmatch find -c GATTACA empty.fa genome.fa.gz empty.fa"), "1\n");
  EXPECT_EQ(run(": >empty.fa; warpmatch find -c GATTACA empty.fa"), "0\n");
  EXPECT_TRUE(says("warpmatch find -c GATTACA notes.txt genome.fa.gz", "warning: genome.fa.gz looks like DNA"));
}

TEST_F(Command, WarnsOfAFileOfAnotherKindThanTheFirst) {
  folder_.write("p.faa", ">p\nLLEEAGTAPPQQFFEEmkwv\n");
  EXPECT_TRUE(says("warpmatch find MKWV genome.fa.gz p.faa", "p.faa does not look like DNA, but is searched as DNA"));
  EXPECT_TRUE(says("warpmatch find MKWV p.faa notes.txt", "notes.txt is searched in either case"));
  EXPECT_TRUE(says("warpmatch find MKWV notes.txt p.faa", "p.faa is searched in its own case"));
  EXPECT_EQ(run("warpmatch find -c -i MKWV notes.txt p.faa"), "1\n");
  EXPECT_EQ(run("warpmatch find -c --alphabet bytes MKWV p.faa notes.txt"), "0\n");
}

TEST_F(Command, WarnsOfLikelyMistakes) {
  for (const auto& [script, words] :
       {std::pair{"warpmatch find --pam NGG GAGTCCGAGCAGAAGAAGAAGGG genome.fa.gz", "already ends in the PAM"},
        {"warpmatch find -k 1 --window -5: GATTACA genome.fa.gz", "window is too short"},
        {"warpmatch find 'a\nb' notes.txt", "patterns with a line end"},
        {"warpmatch find -f /dev/null genome.fa.gz", "no patterns"},
        {"printf '>g 1\\nAA\\n>g 2\\nCC\\n' >p.fa; warpmatch find -f p.fa genome.fa.gz", "patterns are called 'g'"},
        {"echo ACGT >t.fa; warpmatch find AC t.fa", "lack its '>' header"},
        {"printf 'caf\\351' >p; warpmatch find -i -f p notes.txt", "a pattern is not UTF-8"}}) {
    EXPECT_TRUE(says(script, words));
  }
  EXPECT_EQ(run("warpmatch find -c -k 1 --window -6: GATTACA genome.fa.gz"), "0\n");
  EXPECT_EQ(run("warpmatch find -c --pam NGG GAGTCCGAGCAGAAGAAGGG genome.fa.gz"), "0\n");
}

TEST_F(Command, DoesNotSearchItsOwnOutput) {
  EXPECT_EQ(run("warpmatch find --format bed here notes.txt rows >rows; cat rows"),
            "1 10 14 here 0 .\nwarpmatch: rows: this file is also the output\n");
}

TEST_F(Command, RefusesMistakes) {
  for (const auto& [arguments, words] :
       {std::pair{"", "a command is needed"},
        {"seek", "no command 'seek'\n"},
        {"gerp", "did you mean grep?"},
        {"find a --ingore-case", "did you mean --ignore-case?"},
        {"find a --errors=2", "did you mean --max-errors?"},
        {"find a --co", "--count or --count-by"},
        {"find a --column x", "give that with -f"},
        {"find a --field x --input raw", "--field is for JSON Lines"},
        {"grep -E 'a|b'", "regular expressions"},
        {"grep -A x a", "-A needs a whole number"},
        {"grep -z --input fasta a genome.fa.gz", "a NUL can end only lines"},
        {"grep a notes.txt >/dev/full", "cannot write the output"},
        {"find", "a pattern is needed"},
        {"find a --bogus", "--bogus is unknown"},
        {"find a -k", "-k needs an argument"},
        {"find a -k -1", "-k needs a whole number"},
        {"find a -j 0", "from 1 up"},
        {"find a --metric cosine", "one of edit, hamming"},
        {"find a --max-memory 99999999999T", "needs a size"},
        {"find a --window 5", "needs A:B"},
        {"find a --window 1:2:3", "needs A:B"},
        {"find a --pam NGG --pam NAG", "give --pam once"},
        {"find a --window :5 --window -5:", "only one --window"},
        {"grep a --strand forward --strand reverse", "give --strand once"},
        {"find --patterns-as hex 4d5a", "--patterns-as is for files"},
        {"grep --pattern table absent", "absent: No such file"},
        {"align --column sequence guides.fa genome.fa.gz", "give --column '' for this file"},
        {"find guides.fa genome.fa.gz", "goes after -f"},
        {"find a --pam ''", "such as NGG"},
        {"find a -c --count-by pattern", "not both"},
        {"find a --format sam notes.txt", "SAM holds only DNA"},
        {"find A --format sam genome.fa.gz genome.fa.gz", "two records are called 'chr1'"},
        {"find -f -", "both the patterns and the text"},
        {"find -k 7 -f guides.fa genome.fa.gz", "pattern 'guide'"},
        {"find a notes.txt >/dev/full", "cannot write the output"}}) {
    const std::string script = formatted("warpmatch {}", arguments);
    EXPECT_TRUE(says(script, words));
    EXPECT_TRUE(says(script, "\nexit 2"));
  }
}

TEST_F(Command, SaysWhyAGpuCannotBeUsed) {
  EXPECT_TRUE(says("CUDA_VISIBLE_DEVICES= warpmatch devices", "\ncuda: not usable: "));
  EXPECT_TRUE(says("CUDA_VISIBLE_DEVICES= warpmatch find --device cuda a notes.txt", "exit 2"));
}

TEST_F(Command, LeavesCudaAloneForASmallFile) {
  EXPECT_EQ(run("LD_DEBUG=libs warpmatch find a notes.txt 2>&1 | grep -c libcuda"), "0\nexit 1");
  EXPECT_TRUE(says("LD_DEBUG=libs warpmatch devices", "libcuda"));
}

TEST_F(Command, EndsSilentlyWhenItsPipeCloses) {
  EXPECT_EQ(run("trap '' PIPE; yes 2>/dev/null | warpmatch find --no-header y | head -n 1"), "- 1 y . 0 1 0 y 1=\n");
}

TEST_F(Command, AnswersAPipeBeforeItEnds) {
  EXPECT_EQ(run("mkfifo seen; { echo abc; cat seen; } | warpmatch find --no-header b | { head -n 1; : >seen; }"),
            "- 1 b . 1 2 0 b 1=\n");
}

TEST_F(Command, ExplainsItself) {
  EXPECT_TRUE(says("warpmatch find --explain -k 1 -f guides.fa genome.fa.gz", "engine: nfa for 2 patterns"));
  EXPECT_TRUE(says("warpmatch find --explain A genome.fa.gz notes.txt", "input: notes.txt as lines\n"));
  EXPECT_TRUE(says("warpmatch find --stats -f guides.fa genome.fa.gz", "\ncpu: 21 bytes in "));
}

TEST_F(Command, HasHelpWithExamples) {
  for (const std::string command : {"find", "grep", "distance", "join", "devices"}) {
    EXPECT_TRUE(says(formatted("warpmatch {} --help", command), "Examples:\n  warpmatch " + command));
    EXPECT_EQ(run("warpmatch help " + command), run(formatted("warpmatch {} --help", command)));
    EXPECT_TRUE(says("warpmatch --help", "\n  " + command));
    EXPECT_TRUE(says(formatted("warpmatch {} --version", command), "warpmatch 0."));
  }
  EXPECT_TRUE(says("warpmatch --version", "warpmatch 0."));
  EXPECT_TRUE(says("warpmatch --generate man", "\\&\\-k, \\-\\-max\\-errors N\n"));
}

TEST_F(Command, CompletesInBash) {
  const auto complete = [&](std::string_view words) {
    return run(
        formatted("warpmatch --generate bash >c; bash -c '. ./c; COMP_WORDS=(warpmatch {}); "
                  "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _warpmatch; echo ${{COMPREPLY[*]}}'",
                  words));
  };
  EXPECT_EQ(complete("g"), "grep\n");
  EXPECT_EQ(complete("grep --files"), "--files-with-matches --files-without-match\n");
  EXPECT_EQ(complete("find --input f"), "fasta fastq\n");
  EXPECT_EQ(complete("grep --color = n"), "never\n");
  EXPECT_EQ(complete("find --count f"), "\n");
  EXPECT_EQ(complete("find --count-by pattern p"), "\n");
}

TEST_F(Command, ColoursOnlyATerminal) {
  for (const std::string command : {"find", "grep"}) {
    const std::string on_terminal = formatted("TERM=xterm script -qc 'warpmatch {} here notes.txt' /dev/null", command);
    EXPECT_TRUE(says(on_terminal, "\33[01;31m\33[Khere\33[m"));
    EXPECT_FALSE(says("NO_COLOR=1 " + on_terminal, "\33"));
    EXPECT_FALSE(says(formatted("warpmatch {} here notes.txt", command), "\33"));
    EXPECT_TRUE(says(formatted("NO_COLOR=1 warpmatch {} --color=always here notes.txt", command), "\33"));
  }
}

TEST_F(Command, DiesOfAnInterrupt) {
  EXPECT_EQ(run("yes 2>/dev/null | timeout --preserve-status -k 20 -s INT 0.2 warpmatch grep -k 1 fox"), "exit 130");
}

}  // namespace
}  // namespace warpmatch::test
