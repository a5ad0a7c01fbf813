#include "emulator/state.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <utility>

namespace warpmatch::test::emulated {
namespace {

constexpr int kOutOfMemory = 2;
constexpr int kLaunchFailed = 719;
constexpr std::align_val_t kAlignment{256};

}  // namespace

State state;
thread_local std::vector<gpu::ContextHandle> contexts;

int current_ordinal() { return *reinterpret_cast<const int*>(contexts.back()); }

const Allocation* holder(const void* address, std::size_t size) {
  auto found = state.allocations.upper_bound(address);
  if (found == state.allocations.begin()) return nullptr;
  const Allocation& allocation = (--found)->second;
  return static_cast<const char*>(address) + size <= allocation.end ? &allocation : nullptr;
}

void expect_on_device(const void* address, std::size_t size) {
  const Allocation* allocation = holder(address, size);
  EXPECT_TRUE(allocation != nullptr && allocation->ordinal == current_ordinal());
}

int call(const std::function<void()>& action) {
  const std::lock_guard lock(state.mutex);
  EXPECT_FALSE(contexts.empty());
  if (state.calls_left == 0 || contexts.empty()) {
    state.has_failed = true;
    state.calls_left = state.is_fault_lasting ? 0 : kNever;
    return state.is_fault_lasting ? kLaunchFailed : kOutOfMemory;
  }
  --state.calls_left;
  action();
  return gpu::kSuccess;
}

int allocate(void** address, std::size_t size, bool is_pinned) {
  return call([&] {
    *address = std::memset(operator new(size, kAlignment), 'A', size);  // Stale bytes that could pass for text.
    state.allocations[*address] = {static_cast<char*>(*address) + size, is_pinned ? kPinned : current_ordinal()};
  });
}

int release(void* address) {
  const std::lock_guard lock(state.mutex);
  EXPECT_EQ(state.allocations.erase(address), 1);
  operator delete(address, kAlignment);
  return gpu::kSuccess;
}

void drain(gpu::StreamHandle stream) {
  for (const auto& work : std::exchange(*state.streams.at(stream), {})) work();
}

}  // namespace warpmatch::test::emulated
