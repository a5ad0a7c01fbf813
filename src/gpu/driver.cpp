#include "gpu/driver.hpp"

#include <dlfcn.h>

#include "base/fail.hpp"

namespace warpmatch::gpu {

void Driver::check(int status, std::string_view action) const {
  if (status == kSuccess) return;
  const char* reason = nullptr;
  if (cuGetErrorString(status, &reason) != kSuccess || reason == nullptr) reason = "unknown error";
  fail(ErrorKind::device, "CUDA could not {}: {} (error {})", action, reason, status);
}

Driver load_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail(ErrorKind::device, "no NVIDIA GPU driver was found ({})", escape(dlerror()));

  // Asking by version gets the signatures declared here, whatever later drivers add.
  constexpr int kApiVersion = 11030;
  constexpr unsigned long long kLegacyStream = 1;
  using Lookup = int (*)(const char*, void**, int, unsigned long long);
  const auto look_up = reinterpret_cast<Lookup>(dlsym(library, "cuGetProcAddress"));
  const auto resolve = [&]<class Function>(Function& function, const char* name) {
    void* address = nullptr;
    if (look_up == nullptr || look_up(name, &address, kApiVersion, kLegacyStream) != kSuccess || address == nullptr) {
      fail(ErrorKind::device, "the CUDA driver is too old or is only a stub: it has no {}", name);
    }
    function = reinterpret_cast<Function>(address);
  };
  Driver driver;
#define WM_RESOLVE(name, parameters) resolve(driver.name, #name);
  WM_DRIVER_FUNCTIONS(WM_RESOLVE)
#undef WM_RESOLVE
  return driver;
}

}  // namespace warpmatch::gpu
