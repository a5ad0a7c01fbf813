// Bytes in the first GPU's memory. The allocation ends where they do, so a sanitizer sees any read past them.
#pragma once

#include <span>

#include "gpu/runtime.hpp"

namespace warpmatch::test {

class GpuCopy {
 public:
  explicit GpuCopy(std::span<const std::byte> bytes, std::size_t misalignment = 0)
      : context_(gpu::Runtime::instance().device(0).context()), misalignment_(misalignment) {
    const gpu::Current current(context_);
    context_.driver.check(context_.driver.cuMemAlloc(&memory_, std::max<std::size_t>(misalignment + bytes.size(), 1)),
                          "allocate");
    gpu::Stream stream(context_);
    if (!bytes.empty()) stream.upload(data<char>(), bytes.data(), bytes.size());
    stream.wait();
  }
  GpuCopy(const GpuCopy&) = delete;
  GpuCopy& operator=(const GpuCopy&) = delete;
  ~GpuCopy() {
    const gpu::Current current(context_);
    context_.driver.cuMemFree(memory_);
  }

  template <class T>
  [[nodiscard]] T* data() const {
    return reinterpret_cast<T*>(static_cast<char*>(memory_) + misalignment_);
  }

 private:
  const gpu::Context& context_;
  std::size_t misalignment_;
  void* memory_ = nullptr;
};

}  // namespace warpmatch::test
