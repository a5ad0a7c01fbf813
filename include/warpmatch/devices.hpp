// What this build and this machine offer.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/options.hpp"

namespace warpmatch {

struct DeviceInfo {
  std::string name;  ///< `cpu`, `cuda:0`, ...; or `cuda` when no GPU can be listed.
  bool usable = false;
  std::string description;  ///< What it is, or why it cannot be used.
};

/// The CPU, then each GPU. This starts CUDA where there is a driver.
[[nodiscard]] std::vector<DeviceInfo> list_devices();

/// The same, with what 0 threads and 0 bytes of memory come to in this process.
[[nodiscard]] Resources with_defaults(Resources resources);

[[nodiscard]] std::string_view version();

}  // namespace warpmatch
