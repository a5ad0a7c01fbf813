#include "warpmatch/devices.hpp"

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "base/isa.hpp"
#include "base/machine.hpp"
#include "base/memory_budget.hpp"
#include "gpu/runtime.hpp"

namespace warpmatch {
namespace {

DeviceInfo describe(gpu::Runtime& runtime, int ordinal) {
  const std::string name = formatted("cuda:{}", ordinal);
  try {
    return {name, true, runtime.device(ordinal).description()};
  } catch (const Error& error) {
    return {name, false, error.what()};
  }
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices{
      {"cpu", true,
       formatted("{} threads, {}, {} MiB", usable_cores(), name_of(active_isa()), usable_memory() / kMiB)}};
  try {
    gpu::Runtime& runtime = gpu::Runtime::instance();
    for (int ordinal = 0; ordinal < runtime.device_count(); ++ordinal) devices.push_back(describe(runtime, ordinal));
  } catch (const Error& error) {
    devices.push_back({"cuda", false, error.what()});
  }
  return devices;
}

Resources with_defaults(Resources resources) {
  resources.threads = threads_for(resources.threads);
  resources.max_memory = MemoryBudget(resources.max_memory).limit();
  return resources;
}

std::string_view version() { return WARPMATCH_VERSION; }

}  // namespace warpmatch
