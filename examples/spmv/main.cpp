// Multiplies a sparse matrix by a vector, on a GPU or on the CPU.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "common/program.hpp"
#include "spmv/market.hpp"
#include "spmv/on_gpu.hpp"

namespace spmv {
namespace {

constexpr const char* kUsage = R"(Usage: spmv [OPTION...] MATRIX.mtx
       spmv [OPTION...] --generate banded:ENTRIES|power-law:ENTRIES

Multiplies a sparse matrix by a vector, and prints the time.

  --vector VECTOR   ones (default), random, or a file with a number on each line
  --output FILE     write the product, a number on each line; - is standard output
  --device DEVICE   auto (a GPU if there is one), cpu, cuda or cuda:N
  --streams N       for a GPU; 1 overlaps nothing
  --threads N       that compute, or that feed a GPU
  --check           compare the GPU's product with the CPU's, and exit with 1 if it differs
                    by more than rounding explains
)";

Matrix generate(const std::string& name) {
  const std::size_t colon = name.find(':');
  const std::string kind = name.substr(0, colon);
  if (colon == std::string::npos || (kind != "banded" && kind != "power-law"))
    example::refuse("--generate takes banded:ENTRIES or power-law:ENTRIES, not " + example::shown(name));
  const std::int64_t entries = example::whole_number(name.substr(colon + 1), 1, kMostEntries, "the entries");
  return kind == "banded" ? banded_matrix(entries) : power_law_matrix(entries);
}

std::vector<double> load_vector(const std::string& name, std::size_t size) {
  return name == "ones" ? std::vector(size, 1.0) : name == "random" ? random_vector(size) : read_vector(name, size);
}

// With the fewest digits that read back as the same number.
std::string as_lines(std::span<const double> numbers) {
  std::string lines;
  std::array<char, 32> digits{};
  for (const double number : numbers)
    lines.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr) += '\n';
  return lines;
}

int run(const example::KernelArguments& arguments) {
  if (arguments.has("help")) return std::fputs(kUsage, stdout), 0;
  const auto file = arguments.file();
  const warpmatch::ChunkOptions options = arguments.chunk_options();
  const auto gpu = arguments.gpu();
  const Matrix matrix = file ? read_matrix(*file) : generate(arguments.value("generate"));
  const std::vector<double> x = load_vector(arguments.value("vector", "ones"), matrix.width);
  std::fprintf(stderr, "%zu x %zu, with %zu entries\n", matrix.rows(), matrix.width, matrix.values.size());

  std::vector<double> y(matrix.rows());
  const auto on_cpu = [&](std::span<double> product) {
    example::timed("on the CPU", [&] { multiply_on_cpu(matrix, x, product, options.threads); });
  };
  if (gpu) {
    std::unique_ptr<GpuMultiplier> compiled;
    example::timed("compiling", [&] { compiled = std::make_unique<GpuMultiplier>(*gpu); });
    example::timed("on the GPU, with copies", [&] { compiled->multiply(cut_into_blocks(matrix, {}), x, y, options); });
  } else {
    on_cpu(y);
  }
  if (const auto row = std::ranges::find_if(y, [](double sum) { return !std::isfinite(sum); }); row != y.end())
    example::refuse("row " + std::to_string(row - y.begin() + 1) + " of the product overflows a double");
  if (arguments.has("output")) example::write_file(arguments.value("output"), as_lines(y));
  if (!arguments.has("check")) return 0;
  std::vector<double> expected(y.size());
  on_cpu(expected);
  return example::report_check(rows_unlike(matrix, x, y, expected), y.size(), "rows");
}

}  // namespace
}  // namespace spmv

int main(int argc, char** argv) {
  return example::run_program("spmv", [&] { return spmv::run({argc, argv, {"generate", "vector"}}); });
}
