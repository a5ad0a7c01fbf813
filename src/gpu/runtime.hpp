// The process's one connection to CUDA.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "gpu/compiler.hpp"
#include "gpu/device.hpp"
#include "gpu/driver.hpp"
#include "gpu/kernel_cache.hpp"

namespace warpmatch::gpu {

class Runtime {
 public:
  // Starts CUDA on first use. Throws a device error that says why it cannot.
  static Runtime& instance();
  // For tests: makes `instance` return this one, or with null the real one again.
  static void substitute(Runtime* runtime);

  // Without a compiler, it finds NVRTC.
  Runtime(const Driver& driver, std::unique_ptr<Compiler> compiler, KernelCache cache);

  [[nodiscard]] int device_count() const { return static_cast<int>(devices_.size()); }
  // Opens the device on first use.
  Device& device(int ordinal);
  // The device whose memory holds these bytes. Throws a request error if none does.
  [[nodiscard]] int ordinal_holding(const void* bytes, std::size_t size) const;

 private:
  const Driver driver_;
  std::unique_ptr<Compiler> compiler_;
  const KernelCache cache_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Device>> devices_;
};

}  // namespace warpmatch::gpu
