// warpmatch_array: two files through the driver and the simulated chips.
#include <algorithm>

#include "common/program.hpp"
#include "host/driver.hpp"
#include "host/model.hpp"
#include "program/sides.hpp"
#include "simulator/simulator.hpp"

namespace warpmatch::array {
namespace {

constexpr const char* kUsage = R"(Usage: warpmatch_array [OPTION...] FILE FILE
       warpmatch_array [OPTION...] --model LENGTH LENGTH

Prints the edit distance of each pair of records, first with first, from a simulated chain of FPGAs.
Then it prints the cycles that all took, and the share of the units' time that went into their tables.
Files may be lines, FASTA or FASTQ: plain, gzip or zstd. - is standard input.

  --chips N      the length of the chain (default: the design's, which for cube is 1)
  --design NAME  a row of hardware/designs.txt (default: cube, or bytes if the letters need more than 5 bits)
  --raw          take each file as one string, with all its bytes as they are
  --model        simulate nothing, and print the cycle model's figures for one pair of these lengths
  -h, --help     print this

The exit status is 0, or 2 after an error.
)";

std::size_t copies_of(const Design& design, const example::Arguments& arguments) {
  constexpr std::int64_t kMostChips = 4096;
  const std::string each = std::to_string(design.shape.chips);
  const auto chips =
      static_cast<std::uint64_t>(example::whole_number(arguments.value("chips", each), 1, kMostChips, "--chips"));
  if (chips % design.shape.chips != 0) example::refuse("for that design, --chips must be a multiple of " + each);
  return chips / design.shape.chips;
}

std::string timing(const Shape& shape, std::span<const Lengths> pairs, std::uint64_t cycles) {
  const auto tenths = static_cast<int>(1000 * busy_share(shape, pairs, cycles));
  return "cycles\t" + std::to_string(cycles) + "\nbusy\t" + std::to_string(tenths / 10) + "." +
         std::to_string(tenths % 10) + "%\n";
}

std::string model(const example::Arguments& arguments) {
  const auto length = [&](std::size_t side) {
    constexpr std::int64_t kLongest = 1'000'000'000;
    return static_cast<std::uint64_t>(example::whole_number(arguments.operands()[side], 0, kLongest, "a length"));
  };
  const Design& design = design_named(arguments.value("design", "cube"));
  Shape shape = design.shape;
  shape.chips *= copies_of(design, arguments);
  const Lengths pair[] = {{length(0), length(1)}};
  return timing(shape, pair, modelled_cycles(shape, pair));
}

std::string simulate(const example::Arguments& arguments) {
  const Sides sides = read_sides(arguments.operands()[0], arguments.operands()[1], arguments.has("raw"));
  std::vector<Pair> pairs;
  std::vector<Lengths> lengths;
  for (std::size_t at = 0; at < sides.left.size(); ++at) {
    pairs.push_back({sides.left[at], sides.right[at]});
    lengths.push_back({sides.left[at].size(), sides.right[at].size()});
  }
  const auto fits_cube = [bits = design_named("cube").shape.letter_bits](const Pair& pair) {
    return letter_bits_for(pair) <= bits;
  };
  const Design& design =
      design_named(arguments.value("design", std::ranges::all_of(pairs, fits_cube) ? "cube" : "bytes"));
  Simulator chain(design, copies_of(design, arguments));
  std::string text;
  for (const std::uint64_t cost : distances(chain, chain.shape(), pairs))
    text += "distance\t" + std::to_string(cost) + "\n";
  return text + timing(chain.shape(), lengths, chain.cycles());
}

int run(int argc, char** argv) {
  const example::Arguments arguments(argc, argv, {"chips", "design"}, {"raw", "model"});
  if (!arguments.has("help") && arguments.operands().size() != 2)
    example::refuse(std::string("give two ") + (arguments.has("model") ? "lengths" : "files") + "; see --help");
  example::write_file("-", arguments.has("help")    ? kUsage
                           : arguments.has("model") ? model(arguments)
                                                    : simulate(arguments));
  return 0;
}

}  // namespace
}  // namespace warpmatch::array

int main(int argc, char** argv) {
  return example::run_program("warpmatch_array", [&] { return warpmatch::array::run(argc, argv); });
}
