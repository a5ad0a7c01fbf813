// Two small GPUs on the host, behind the driver's table. They show logic, not races or speed.
//
// A stream's work is done only when someone waits for it, so a missing wait gives a wrong answer. A call that a real
// driver would refuse, or that is outside an allocation, fails the test.
#pragma once

#include <cstdint>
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

  enum class Fault : std::uint8_t {
    lasting,  // As when a kernel has crashed: all later calls fail too.
    passing,  // As when memory has run out.
  };

  // After this many more calls that can fail.
  static void fail_after(std::size_t calls, Fault fault = Fault::lasting);
  [[nodiscard]] static bool has_failed();
  [[nodiscard]] static std::size_t compilations();

 private:
  std::unique_ptr<gpu::Runtime> runtime_;
};

}  // namespace warpmatch::test
