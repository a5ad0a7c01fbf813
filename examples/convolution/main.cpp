// Filters an image on a GPU or on the CPU, with the same result.
#include <cstdio>

#include "common/program.hpp"
#include "convolution/on_cpu.hpp"
#include "convolution/on_gpu.hpp"

namespace convolution {
namespace {

constexpr const char* kUsage = R"(Usage: convolution [OPTION...] IMAGE.pgm
       convolution [OPTION...] --generate WIDTHxHEIGHT

Convolves a grey image with a filter, repeating its edges, and prints the time.

  --filter FILTER   box:N, gaussian:N, ring:N or random:N for an odd N up to 255;
                    or a file with a line of weights for each row (default: gaussian:5)
  --output FILE     write the result as PGM; - is standard output
  --device DEVICE   auto (a GPU if there is one), cpu, cuda or cuda:N
  --taps PLACE      where the kernel finds the filter: global (default), constant or baked
  --streams N       for a GPU; 1 overlaps nothing
  --threads N       that compute, or that feed a GPU
  --check           compare the GPU's pixels with the CPU's, and exit with 1 if any differs
)";

Place place_named(const std::string& name) {
  if (name == "global") return Place::global;
  if (name == "constant") return Place::constant;
  if (name != "baked") example::refuse("--taps must be global, constant or baked, not " + example::shown(name));
  return Place::baked;
}

Image generate(const std::string& size) {
  const std::size_t cross = size.find('x');
  if (cross == std::string::npos) example::refuse("--generate takes a size like 640x480, not " + example::shown(size));
  return noise(example::whole_number(size.substr(0, cross), 1, kMostPixels, "the width"),
               example::whole_number(size.substr(cross + 1), 1, kMostPixels, "the height"));
}

int run(const example::KernelArguments& arguments) {
  if (arguments.has("help")) return std::fputs(kUsage, stdout), 0;
  const auto file = arguments.file();
  const Place place = place_named(arguments.value("taps", "global"));
  const warpmatch::ChunkOptions options = arguments.chunk_options();
  const Filter filter = load_filter(arguments.value("filter", "gaussian:5"));
  const auto gpu = arguments.gpu();
  const Image input = file ? read_pgm(*file) : generate(arguments.value("generate"));

  Image output(input.width, input.height, input.white);
  const auto on_cpu = [&](Image& result) {
    example::timed("on the CPU", [&] { convolve_on_cpu(filter, input, result, options.threads); });
  };
  if (gpu) {
    std::unique_ptr<GpuFilter> compiled;
    example::timed("compiling", [&] { compiled = std::make_unique<GpuFilter>(*gpu, filter, place); });
    example::timed("on the GPU, with copies", [&] { compiled->apply(input, output, options); });
  } else {
    on_cpu(output);
  }
  if (arguments.has("output")) example::write_file(arguments.value("output"), as_pgm(output));
  if (!arguments.has("check")) return 0;
  Image expected(input.width, input.height);
  on_cpu(expected);
  return example::report_check(pixels_unlike(output, expected), output.pixels.size(), "pixels");
}

}  // namespace
}  // namespace convolution

int main(int argc, char** argv) {
  return example::run_program("convolution",
                              [&] { return convolution::run({argc, argv, {"filter", "generate", "taps"}}); });
}
