#include "support/shell.hpp"

namespace warpmatch::test {
namespace {

using ArrayProgram = ShellTest;

TEST_F(ArrayProgram, PrintsDistancesCyclesAndTheBusyShare) {
  folder_.write("a", "kitten\r\n\r\nflaw\r\n");
  folder_.write("b", "sitting\nabc\nlawn");
  // The greeting, 7 words that load, passes of 5 and 1, and 68 cycles through the chip.
  EXPECT_EQ(run("warpmatch_array a b"), "distance 3\ndistance 3\ndistance 2\ncycles 82\nbusy 0.0%\n");
  // The greeting, 2 words that load, 6 passes that each wait 6 cycles for an edge, 4 words and their way through.
  EXPECT_EQ(run("warpmatch_array --design least --model 7 8"), "cycles 48\nbusy 58.3%\n");
}

TEST_F(ArrayProgram, ReadsSequencesAsTheCommandDoes) {
  folder_.write("a.fa.gz", gzip(">x\nacgu\nACGTN\n>y\nGGGG\n"));
  folder_.write("b.fq", "@x\nACGTACGTA\n+\nIIIIIIIII\n@y\ngg\n+\nII\n");
  EXPECT_EQ(run("warpmatch distance --files a.fa.gz b.fq"), "1\n2\n");
  EXPECT_EQ(run("warpmatch_array --chips 3 a.fa.gz - <b.fq | head -n 2"), "distance 1\ndistance 2\n");
}

TEST_F(ArrayProgram, TakesTheWiderDesignForManyLetters) {
  std::string bytes;
  while (bytes.size() < 256) bytes += static_cast<char>(bytes.size());
  folder_.write("a", bytes);
  folder_.write("b", bytes.substr(2) + "\1");
  EXPECT_TRUE(says("warpmatch_array --raw a b", "distance 3\n"));
  EXPECT_EQ(run("warpmatch_array --raw --design cube a b"),
            "warpmatch_array: pair 1 needs letters of 8 bits, and the chain's have 5\nexit 2");
}

TEST_F(ArrayProgram, AdvisesNoOptionThatItLacks) {
  folder_.write("a.csv", "x,y\n");
  folder_.write("b", "x,z\n");
  EXPECT_TRUE(says("warpmatch_array a.csv b", "a.csv is read as whole lines, header and all\n"));
  EXPECT_TRUE(says("tar -cf c b; warpmatch_array b c", "this is a tar archive\n"));
}

TEST_F(ArrayProgram, NamesWhatIsWrong) {
  folder_.write("one", "a\n");
  folder_.write("two", "a\nb\n");
  folder_.write("accent", "é\n");
  EXPECT_TRUE(says("warpmatch_array one accent", "accent is not all ASCII"));
  EXPECT_TRUE(says("warpmatch_array one two", "they have 1 and 2 records"));
  EXPECT_TRUE(says("warpmatch_array one", "give two files"));
  EXPECT_TRUE(says("warpmatch_array one none", "none: "));
  EXPECT_TRUE(says("warpmatch_array - -", "standard input cannot hold both"));
  EXPECT_TRUE(says("warpmatch_array --chips 0 one one", "--chips must be a whole number from 1 to 4096"));
  EXPECT_TRUE(says("warpmatch_array --design odd --chips 4 one one", "a multiple of 3"));
  EXPECT_TRUE(says("warpmatch_array --design vast one one", "there are cube, bytes"));
  EXPECT_TRUE(says("warpmatch_array --model 1k 1k", "a length must be a whole number"));
}

}  // namespace
}  // namespace warpmatch::test
