// Files of numbers: score matrices, and the examples' images, filters, sparse matrices and vectors.
#include <algorithm>

#include "convolution/filter.hpp"
#include "convolution/image.hpp"
#include "fuzz/target.hpp"
#include "spmv/market.hpp"
#include "warpmatch/align.hpp"

namespace warpmatch::test::fuzz {
namespace {

void check_scores(const std::string& path) {
  const ScoreMatrix matrix = load_matrix(path);
  require(matrix.scores.size() == matrix.letters.size() * matrix.letters.size(), "the matrix is not square");
}

void check_image(const std::string& path) {
  const convolution::Image image = convolution::read_pgm(path);
  require(convolution::read_pgm(MemoryFile(as_pgm(image)).path()).pixels == image.pixels, "it is written otherwise");
}

void check_filter(const std::string& path) {
  const convolution::Filter filter = convolution::load_filter(path);
  const int taps = filter.width * filter.height;
  require(taps % 2 == 1 && taps == std::ssize(filter.weights), "the filter is ragged, or has no middle");
}

void check_sparse(const std::string& path) {
  const spmv::Matrix matrix = spmv::read_matrix(path);
  require(std::ranges::is_sorted(matrix.starts) && matrix.starts.back() == std::ssize(matrix.values), "rows overlap");
  for (const int column : matrix.columns) require(static_cast<std::size_t>(column) < matrix.width, "a column is out");
}

void check_vector(const std::string& path) { require(spmv::read_vector(path, 3).size() == 3, "its size is wrong"); }

void check_numbers(Bytes bytes) {
  const auto check = bytes.pick({check_scores, check_image, check_filter, check_sparse, check_vector});
  error_of([&] { check(MemoryFile(bytes.rest()).path()); });
}

std::vector<std::string> number_seeds() {
  return {choosing("# c\n  A c *\nA 4 -1 0\nC -1 +5 0\n* 0 0 1\n", {0}),
          choosing("P2\n# c\n2 2\n255\n0 1\n2 255\n", {1}),
          choosing("P5 2 1 65535\nabcd", {1}),
          choosing("0 1 0\n1 -4.5 1e0\n0 1 0\n", {2}),
          choosing("%%MatrixMarket matrix coordinate real symmetric\n% c\n3 3 2\n1 1 2.5\n3 2 -1\n", {3}),
          choosing("%%MatrixMarket matrix coordinate pattern general\n2 3 1\n2 3\n", {3}),
          choosing("%%MatrixMarket matrix array real general\n3 1\n1\n2\n3\n", {4}),
          choosing("1\n2.5\n-3\n", {4})};
}

}  // namespace

const Target kNumbers{"numbers", check_numbers, number_seeds};

}  // namespace warpmatch::test::fuzz
