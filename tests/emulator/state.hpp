// What the emulated driver keeps track of, and the faults that it injects.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "emulator/foreign.hpp"
#include "emulator/kernels.hpp"
#include "gpu/driver.hpp"

namespace warpmatch::test::emulated {

constexpr int kPinned = -1;
constexpr std::size_t kNever = ~std::size_t{0};

struct Allocation {
  const char* end;
  int ordinal;  // Or kPinned.
};

using Queue = std::vector<std::function<void()>>;

// A module and its function are both the address of this.
struct LoadedKernel {
  const HostKernel* builtin = nullptr;
  std::unique_ptr<ForeignKernel> foreign;
  std::vector<const void*> arrays{};  // That have been asked for, and count as allocations.
};

struct State {
  std::mutex mutex;
  std::array<int, 2> ordinals{0, 1};  // A context is the address of one.
  std::map<const void*, Allocation> allocations;
  std::map<gpu::StreamHandle, std::unique_ptr<Queue>> streams;
  std::map<gpu::EventHandle, std::shared_ptr<double>> events;  // Each one's time, or 0.
  std::map<const void*, std::unique_ptr<LoadedKernel>> modules;
  std::size_t calls_left = kNever;
  bool is_fault_lasting = true;
  bool has_failed = false;
  std::atomic<std::size_t> compilations = 0;
};

extern State state;
extern thread_local std::vector<gpu::ContextHandle> contexts;

int current_ordinal();
// The allocation that holds all these bytes, or null.
const Allocation* holder(const void* address, std::size_t size);
void expect_on_device(const void* address, std::size_t size);
// A call that needs a context, and can be made to fail.
int call(const std::function<void()>& action);
int allocate(void** address, std::size_t size, bool is_pinned);
int release(void* address);
void drain(gpu::StreamHandle stream);

}  // namespace warpmatch::test::emulated
