// The devices that a caller has asked for.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/options.hpp"

namespace warpmatch::gpu {

struct DeviceChoice {
  // From the options, or else from the environment.
  explicit DeviceChoice(const Resources& resources);

  // The GPU that holds these bytes. Throws a request error unless there is one, and it may be used.
  [[nodiscard]] int ordinal_holding(const void* bytes, std::size_t size) const;
  // A line for `explain`, given what the first of the GPUs is.
  [[nodiscard]] std::string explain(std::string_view gpu) const;

  bool is_automatic = false;
  bool allows_any = false;    // GPU, for data that is on it.
  std::vector<int> ordinals;  // Of the GPUs that must do the work.
};

// What `Usage::gpu_decision` says.
constexpr std::string_view kNoneStarted = "none was started, since the CPU needed less time than starting one takes";
std::string started_to_save(double seconds);
std::string given_up_because(std::string_view why);

}  // namespace warpmatch::gpu
