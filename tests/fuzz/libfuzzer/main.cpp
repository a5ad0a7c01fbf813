// libFuzzer's way into the target that $WARPMATCH_FUZZ names. Without that, the targets are listed.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "base/machine.hpp"
#include "fuzz/target.hpp"

namespace {

using namespace warpmatch::test::fuzz;  // NOLINT(google-build-using-namespace)

const Target* chosen = nullptr;

}  // namespace

// If the last argument is a folder, it is the corpus, and gets the seeds.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {  // NOLINT(readability-identifier-naming)
  for (const Target* target : all_targets()) {
    if (target->name == warpmatch::environment("WARPMATCH_FUZZ")) chosen = target;
  }
  if (chosen == nullptr) {
    for (const Target* target : all_targets()) std::cout << target->name << '\n';
    std::exit(warpmatch::environment("WARPMATCH_FUZZ").empty() ? 0 : 2);
  }
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (std::size_t index = 0; const std::string& seed : chosen->seeds())
    std::ofstream(corpus / ("seed-" + std::to_string(index++)), std::ios::binary) << seed;
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run(Bytes({reinterpret_cast<const char*>(data), size}));
  require(!testing::Test::HasFailure(), "the emulator was misused");
  return 0;
}
