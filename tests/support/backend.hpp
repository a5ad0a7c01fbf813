// Fixtures that run a test on each instruction set, on the emulated GPU and on a real one.
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "emulator/emulator.hpp"
#include "support/share.hpp"

namespace warpmatch::test {

// A real GPU is skipped where there is none, unless $WARPMATCH_TEST_GPU is set.
std::vector<std::string> gpu_backends();
std::vector<std::string> all_backends();

class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] static bool is_gpu() { return GetParam() == "emulator" || GetParam() == "gpu"; }
  [[nodiscard]] static std::string device() { return is_gpu() ? "cuda" : "cpu"; }
  // Whether a long test's next round is in $WARPMATCH_TEST_SHARE.
  bool takes_round() { return share_.takes_next(); }

 private:
  std::optional<Emulator> emulator_;
  Share share_;
};

}  // namespace warpmatch::test

#define WM_RUN_ON(backends, Suite) \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(backends), [](const auto& test) { return test.param; })
