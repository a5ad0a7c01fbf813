// The devices that a caller has asked for.
#pragma once

#include <cstddef>
#include <vector>

#include "warpmatch/options.hpp"

namespace warpmatch::gpu {

struct DeviceChoice {
  // From the options, or else from the environment.
  explicit DeviceChoice(const Resources& resources);

  // The GPU that holds these bytes. Throws a request error unless there is one, and it may be used.
  [[nodiscard]] int ordinal_holding(const void* bytes, std::size_t size) const;

  bool is_automatic = false;
  bool allows_any = false;    // GPU, for data that is on it.
  std::vector<int> ordinals;  // Of the GPUs that must do the work.
};

}  // namespace warpmatch::gpu
