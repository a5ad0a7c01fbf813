#include "emulator/emulator.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "base/machine.hpp"
#include "emulator/state.hpp"

namespace warpmatch::test {
namespace {

using namespace emulated;  // NOLINT(google-build-using-namespace)
using gpu::ContextHandle;
using gpu::EventHandle;
using gpu::FunctionHandle;
using gpu::kSuccess;
using gpu::ModuleHandle;
using gpu::StreamHandle;

constexpr int kInvalidValue = 1;
constexpr int kNotReady = 600;
constexpr unsigned kBlockThreads = 64;
constexpr unsigned kForeignBlockThreads = 1024;

void add_device_calls(gpu::Driver& driver) {
  driver.cuInit = [](unsigned) { return kSuccess; };
  driver.cuDriverGetVersion = [](int* version) { return *version = 13000, kSuccess; };
  driver.cuGetErrorString = [](int, const char** text) { return *text = "an injected fault", kSuccess; };
  driver.cuDeviceGetCount = [](int* count) { return *count = static_cast<int>(state.ordinals.size()), kSuccess; };
  driver.cuDeviceGet = [](int* device, int ordinal) { return *device = ordinal, kSuccess; };
  driver.cuDeviceGetName = [](char* name, int, int) { return std::ranges::copy("Emulator", name), kSuccess; };
  driver.cuDeviceTotalMem = [](std::size_t* bytes, int) { return *bytes = kGiB, kSuccess; };
  driver.cuDeviceGetAttribute = [](int* value, int attribute, int) {
    const std::map<int, unsigned> values{{gpu::kComputeMajor, 9},
                                         {gpu::kComputeMinor, 0},
                                         {gpu::kProcessorCount, 2},
                                         {gpu::kMaxThreadsPerBlock, kBlockThreads},
                                         {gpu::kMaxThreadsPerProcessor, 2 * kBlockThreads},
                                         {gpu::kMaxSharedPerBlock, kEmulatedSharedBytes}};
    *value = static_cast<int>(values.at(attribute));
    return kSuccess;
  };
  driver.cuDevicePrimaryCtxRetain = [](ContextHandle* context, int device) {
    *context = reinterpret_cast<ContextHandle>(&state.ordinals.at(static_cast<std::size_t>(device)));
    return kSuccess;
  };
  driver.cuCtxPushCurrent = [](ContextHandle context) { return contexts.push_back(context), kSuccess; };
  driver.cuCtxPopCurrent = [](ContextHandle*) { return contexts.pop_back(), kSuccess; };
}

void add_memory_calls(gpu::Driver& driver) {
  driver.cuMemAlloc = [](void** address, std::size_t size) { return allocate(address, size, false); };
  driver.cuMemHostAlloc = [](void** address, std::size_t size, unsigned) { return allocate(address, size, true); };
  driver.cuMemFree = driver.cuMemFreeHost = release;
  driver.cuPointerGetAttribute = [](void* value, int attribute, const void* address) {
    const std::lock_guard lock(state.mutex);
    const Allocation* allocation = holder(address, 1);
    if (allocation == nullptr || allocation->ordinal == kPinned) return kInvalidValue;
    *static_cast<int*>(value) =
        attribute == gpu::kPointerMemoryType ? int{gpu::kMemoryTypeDevice} : allocation->ordinal;
    return kSuccess;
  };
  driver.cuMemcpyHtoDAsync = [](void* target, const void* source, std::size_t size, StreamHandle stream) {
    return call([&] {
      expect_on_device(target, size);
      state.streams.at(stream)->emplace_back([=] { std::memcpy(target, source, size); });
      if (holder(source, size) == nullptr) drain(stream);  // Pageable memory is copied at once.
    });
  };
  driver.cuMemcpyDtoHAsync = [](void* target, const void* source, std::size_t size, StreamHandle stream) {
    return call([&] {
      expect_on_device(source, size);
      state.streams.at(stream)->emplace_back([=] { std::memcpy(target, source, size); });
      if (holder(target, size) == nullptr) drain(stream);
    });
  };
  driver.cuMemsetD8Async = [](void* target, unsigned char value, std::size_t size, StreamHandle stream) {
    return call([&] {
      expect_on_device(target, size);
      state.streams.at(stream)->emplace_back([=] { std::memset(target, value, size); });
    });
  };
}

void add_stream_calls(gpu::Driver& driver) {
  driver.cuStreamCreate = [](StreamHandle* stream, unsigned) {
    return call([&] {
      auto queue = std::make_unique<Queue>();
      *stream = reinterpret_cast<StreamHandle>(queue.get());
      state.streams[*stream] = std::move(queue);
    });
  };
  driver.cuStreamDestroy = [](StreamHandle stream) {
    const std::lock_guard lock(state.mutex);
    EXPECT_EQ(state.streams.erase(stream), 1);
    return kSuccess;
  };
  driver.cuStreamSynchronize = [](StreamHandle stream) {
    return call([&] {
      if (stream != nullptr) drain(stream);
    });
  };
  driver.cuCtxSynchronize = [] {
    return call([] {
      for (const auto& [stream, queue] : state.streams) drain(stream);
    });
  };
}

void add_event_calls(gpu::Driver& driver) {
  driver.cuEventCreate = [](EventHandle* event, unsigned) {
    return call([&] {
      const auto time = std::make_shared<double>();
      state.events[*event = reinterpret_cast<EventHandle>(time.get())] = time;
    });
  };
  driver.cuEventDestroy = [](EventHandle event) {
    const std::lock_guard lock(state.mutex);
    EXPECT_EQ(state.events.erase(event), 1);
    return kSuccess;
  };
  driver.cuEventRecord = [](EventHandle event, StreamHandle stream) {
    return call([&] {
      *state.events.at(event) = 0;
      state.streams.at(stream)->emplace_back([time = state.events.at(event)] { *time = now(); });
    });
  };
  driver.cuEventElapsedTime = [](float* milliseconds, EventHandle first, EventHandle second) {
    const std::lock_guard lock(state.mutex);
    const double began = *state.events.at(first);
    const double ended = *state.events.at(second);
    *milliseconds = static_cast<float>(1e3 * (ended - began));
    return began == 0 || ended == 0 ? kNotReady : kSuccess;
  };
}

// The "code" of an engine's kernel is its name.
void add_module_calls(gpu::Driver& driver) {
  driver.cuModuleLoadData = [](ModuleHandle* module, const void* image) {
    const auto* code = static_cast<const char*>(image);
    auto kernel = std::make_unique<LoadedKernel>(LoadedKernel{find_kernel(code), ForeignKernel::load(code)});
    if (kernel->builtin == nullptr && !kernel->foreign) return kInvalidValue;
    *module = reinterpret_cast<ModuleHandle>(kernel.get());
    return call([&] { state.modules[*module] = std::move(kernel); });
  };
  driver.cuModuleUnload = [](ModuleHandle module) {
    const std::lock_guard lock(state.mutex);
    for (const void* array : state.modules.at(module)->arrays) state.allocations.erase(array);
    return state.modules.erase(module), kSuccess;
  };
  driver.cuModuleGetFunction = [](FunctionHandle* function, ModuleHandle module, const char* name) {
    const auto& foreign = reinterpret_cast<LoadedKernel*>(module)->foreign;
    if (foreign && foreign->symbol(name).empty()) return gpu::kNotFound;
    return call([&] { *function = reinterpret_cast<FunctionHandle>(module); });
  };
  driver.cuModuleGetGlobal = [](void** address, std::size_t* size, ModuleHandle module, const char* name) {
    auto& kernel = *reinterpret_cast<LoadedKernel*>(module);
    const std::span<char> array = kernel.foreign->symbol(name);
    if (array.empty()) return gpu::kNotFound;
    return call([&] {
      state.allocations[*address = array.data()] = {array.data() + (*size = array.size()), current_ordinal()};
      kernel.arrays.push_back(array.data());
    });
  };
  driver.cuFuncGetAttribute = [](int* value, int, FunctionHandle) { return call([&] { *value = 0; }); };
  driver.cuFuncSetAttribute = [](FunctionHandle, int, int) { return call([] {}); };
}

int launch_kernel(FunctionHandle function, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned threads,
                  unsigned threads_y, unsigned threads_z, unsigned shared_bytes, StreamHandle stream, void** arguments,
                  void** /*extra*/) {
  const LoadedKernel& kernel = *reinterpret_cast<LoadedKernel*>(function);
  if (blocks == 0 || threads * threads_y * threads_z > (kernel.foreign ? kForeignBlockThreads : kBlockThreads) ||
      shared_bytes > kEmulatedSharedBytes) {
    return kInvalidValue;
  }
  std::function<bool()> run;
  if (kernel.foreign) {
    run = kernel.foreign->bind({blocks, blocks_y, blocks_z}, {threads, threads_y, threads_z}, arguments);
  } else {
    const auto* bytes = static_cast<const char*>(arguments[0]);
    run = [=, builtin = kernel.builtin, job = std::vector(bytes, bytes + kernel.builtin->job_size)] {
      return run_grid(*builtin, blocks, threads, shared_bytes, job.data());
    };
  }
  return call([&] { state.streams.at(stream)->emplace_back([run] { EXPECT_TRUE(run()); }); });
}

class HostCompiler final : public gpu::Compiler {
 public:
  [[nodiscard]] std::string description() const override { return "the host's compiler"; }
  [[nodiscard]] bool supports(int /*architecture*/) const override { return true; }
  [[nodiscard]] std::string cache_key(const gpu::Source& source, int /*architecture*/) const override {
    return source.text;
  }
  [[nodiscard]] std::string compile(const gpu::Source& source, int /*architecture*/) const override {
    ++state.compilations;
    return source.is_builtin ? source.name : ForeignKernel::compile(source);
  }
};

}  // namespace

Emulator::Emulator(const std::string& cache_folder) {
  fail_after(kNever);
  state.compilations = 0;
  gpu::Driver driver;
  for (const auto add : {add_device_calls, add_memory_calls, add_stream_calls, add_event_calls, add_module_calls})
    add(driver);
  driver.cuLaunchKernel = launch_kernel;
  runtime_ = std::make_unique<gpu::Runtime>(driver, std::make_unique<HostCompiler>(), gpu::KernelCache(cache_folder));
  gpu::Runtime::substitute(runtime_.get());
}

Emulator::~Emulator() {
  gpu::Runtime::substitute(nullptr);
  runtime_.reset();
  EXPECT_TRUE(state.allocations.empty() && state.streams.empty() && contexts.empty()) << "something has leaked";
  EXPECT_TRUE(state.events.empty() && state.modules.empty()) << "something has leaked";
}

void Emulator::fail_after(std::size_t calls, Fault fault) {
  const std::lock_guard lock(state.mutex);
  state.calls_left = calls;
  state.is_fault_lasting = fault == Fault::lasting;
  state.has_failed = false;
}

bool Emulator::has_failed() {
  const std::lock_guard lock(state.mutex);
  return state.has_failed;
}

std::size_t Emulator::compilations() { return state.compilations; }

}  // namespace warpmatch::test
