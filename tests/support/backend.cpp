#include "support/backend.hpp"

#include "base/isa.hpp"
#include "base/machine.hpp"
#include "warpmatch/devices.hpp"

namespace warpmatch::test {

std::vector<std::string> gpu_backends() { return {"emulator", "gpu"}; }

std::vector<std::string> all_backends() {
  std::vector<std::string> names = gpu_backends();
  for (const Isa isa : supported_isas()) names.emplace_back(name_of(isa));
  return names;
}

void BackendTest::SetUp() {
  for (const Isa isa : supported_isas()) {
    if (name_of(isa) == GetParam()) set_active_isa(isa);
  }
  if (GetParam() == "emulator") emulator_.emplace();
  if (GetParam() != "gpu") return;
  const DeviceInfo gpu = list_devices().at(1);
  if (!gpu.usable && environment("WARPMATCH_TEST_GPU").empty()) GTEST_SKIP() << gpu.description;
  ASSERT_TRUE(gpu.usable) << gpu.description;
}

void BackendTest::TearDown() {
  set_active_isa(supported_isas().front());
  if (share_.was_empty()) GTEST_SKIP() << "this share has no round";
}

}  // namespace warpmatch::test
