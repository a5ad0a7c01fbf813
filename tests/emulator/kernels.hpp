// The real kernel sources, compiled for the host in every shape.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace warpmatch::test {

constexpr unsigned kEmulatedSharedBytes = 20 << 10;  // As on an H100, a full key filter is then no power of two.

struct HostKernel {
  std::function<void(const void* job)> body;
  std::size_t job_size;
};

// By KernelSpec::instance; null if there is none.
const HostKernel* find_kernel(const std::string& instance);

// False if a block hung, or wrote beyond its shared memory.
bool run_grid(const HostKernel& kernel, unsigned blocks, unsigned threads, unsigned shared_bytes, const void* job);

}  // namespace warpmatch::test
