// The manual's C++ examples, which cmake/examples_of.cmake cuts out of its pages.
#include <cstring>
#include <filesystem>
#include <iostream>
#include <sstream>

#include "support/files.hpp"
#include "support/gpu_copy.hpp"
#include "support/own_kernel.hpp"
#include "warpmatch/warpmatch.hpp"

namespace warpmatch::test {
namespace {

class LibraryPage : public testing::Test {
 protected:
  LibraryPage() { std::filesystem::current_path(folder_.path()); }
  ~LibraryPage() override { std::filesystem::current_path(home_); }

  void use(const auto&... values) { ((used_ << values << ' '), ...); }

  std::filesystem::path home_ = std::filesystem::current_path();
  Folder folder_;
  std::ostringstream used_;
};

TEST_F(LibraryPage, Searches) {
  folder_.write("genome.fa.gz", gzip(">a\nCCCC\n>b\nCCGATTGCACC\n"));
#include "library_1.inc"
  EXPECT_EQ(used_.str(), "1 2 ");
}

TEST_F(LibraryPage, SelectsLines) {
  folder_.write("book.txt.zst", zstd("hard\ncomfortible\n"));
  folder_.write("notes.txt", "comfy\n");
  testing::internal::CaptureStdout();
#include "library_2.inc"
  std::cout.flush();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "book.txt.zst:2:comfortible\n");
  EXPECT_EQ(selected, 1);
}

TEST_F(LibraryPage, Joins) {
  folder_.write("typed.txt", "ana\n");
  folder_.write("known.txt", "bob\nanna\n");
#include "library_3.inc"
  EXPECT_EQ(cost, 3);
  EXPECT_EQ(used_.str(), "anna 1 bob 3 ");
}

TEST_F(LibraryPage, Aligns) {
  folder_.write("queries.faa", ">q\nWWW\n");
  folder_.write("uniprot.fasta.gz", gzip(">far\nAWA\n>near\nAWWWA\n"));
#include "library_4.inc"
  EXPECT_EQ(used_.str(), "q near 39 3= ");  // PAM30 gives W 13 against itself.
}

class GpuPages : public OwnKernelTest {};
WM_RUN_ON(gpu_backends(), GpuPages);

TEST_P(GpuPages, SearchResidentText) {
  const std::string_view text = "banana";
  const GpuCopy copy(std::as_bytes(std::span(text)));
  const Searcher searcher({"ana"});
  const char* pointer = copy.data<char>();
  const std::size_t size = text.size();
  void* stream = nullptr;
#include "library_5.inc"
  EXPECT_EQ(count, 2);
}

TEST_P(GpuPages, RunAKernel) {
#include "kernels_1.inc"
  EXPECT_EQ(values, (std::vector{3.0F, 9.0F, 19.0F}));
  if (GetParam() == "emulator") return;  // It has no time for 100 million threads.
#include "kernels_2.inc"
  EXPECT_EQ(std::ranges::count(data, 3.0F), data.size());
}

}  // namespace
}  // namespace warpmatch::test
