// Two small GPUs on the host, behind the driver's table. They show logic, not races or speed.
//
// A stream's work is done only when someone waits for it, so a missing wait gives a wrong answer. A call that a real
// driver would refuse, or that is outside an allocation, fails the test.
#pragma once

#include <memory>
#include <string>

#include "gpu/runtime.hpp"

namespace warpmatch::test {

// While one exists, the library uses it in place of CUDA.
class Emulator {
 public:
  explicit Emulator(const std::string& cache_folder = "");
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;
  ~Emulator();

  // After this many more calls that can fail, all of them do.
  static void fail_after(std::size_t calls);
  [[nodiscard]] static bool has_failed();
  [[nodiscard]] static std::size_t compilations();

 private:
  std::unique_ptr<gpu::Runtime> runtime_;
};

}  // namespace warpmatch::test
