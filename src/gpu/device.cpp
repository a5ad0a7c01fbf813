#include "gpu/device.hpp"

#include <array>

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::gpu {

Device::Device(const Driver& driver, const Compiler& compiler, const KernelCache& cache, int ordinal)
    : compiler_(compiler), cache_(cache), ordinal_(ordinal), context_{driver} {
  int device = 0;
  driver.check(driver.cuDeviceGet(&device, ordinal), "find the GPU");
  const auto attribute = [&](int which) {
    int value = 0;
    driver.check(driver.cuDeviceGetAttribute(&value, which, device), "describe the GPU");
    return static_cast<unsigned>(value);
  };
  std::array<char, 256> name{};
  driver.check(driver.cuDeviceGetName(name.data(), name.size() - 1, device), "name the GPU");
  properties_ = {.name = escape(name.data()),
                 .architecture = static_cast<int>((10 * attribute(kComputeMajor)) + attribute(kComputeMinor)),
                 .processors = attribute(kProcessorCount),
                 .threads_per_processor = attribute(kMaxThreadsPerProcessor),
                 .threads_per_block = attribute(kMaxThreadsPerBlock),
                 .shared_bytes_per_block = attribute(kMaxSharedPerBlock)};
  driver.check(driver.cuDeviceTotalMem(&properties_.memory, device), "describe the GPU");
  constexpr int kOldestArchitecture = 70;
  if (properties_.architecture < kOldestArchitecture || !compiler.supports(properties_.architecture)) {
    fail(ErrorKind::device, "the GPU {} is sm_{}, but needs to be sm_{} or later and known to {}", properties_.name,
         properties_.architecture, kOldestArchitecture, compiler.description());
  }
  driver.check(driver.cuDevicePrimaryCtxRetain(&context_.handle, device), "open the GPU");
}

std::string Device::description() const {
  return formatted("{}, sm_{}, {} processors, {} MiB, {}", properties_.name, properties_.architecture,
                   properties_.processors, properties_.memory / kMiB, compiler_.description());
}

FunctionHandle Device::function(const KernelSpec& spec) {
  const std::lock_guard lock(functions_mutex_);
  FunctionHandle& function = functions_[spec.instance()];
  if (function == nullptr) function = load(spec);
  return function;
}

FunctionHandle Device::load(const KernelSpec& spec) {
  const Driver& driver = context_.driver;
  const Current current(context_);
  const std::string key = compiler_.cache_key(spec, properties_.architecture);
  ModuleHandle module = nullptr;
  if (const auto cached = cache_.load(key); !cached || driver.cuModuleLoadData(&module, cached->c_str()) != kSuccess) {
    const std::string code = compiler_.compile(spec, properties_.architecture);
    driver.check(driver.cuModuleLoadData(&module, code.c_str()), "load a kernel");
    cache_.store(key, code);
  }
  FunctionHandle function = nullptr;
  driver.check(driver.cuModuleGetFunction(&function, module, kEntryName), "find a kernel");
  driver.check(driver.cuFuncSetAttribute(function, kFunctionMaxDynamicShared,
                                         static_cast<int>(properties_.shared_bytes_per_block)),
               "give a kernel shared memory");
  return function;
}

std::unique_ptr<Lane> Device::borrow_lane() {
  std::unique_lock lock(lanes_mutex_);
  if (lanes_.empty()) {
    lock.unlock();
    return std::make_unique<Lane>(context_);
  }
  std::unique_ptr<Lane> lane = std::move(lanes_.back());
  lanes_.pop_back();
  return lane;
}

void Device::return_lane(std::unique_ptr<Lane> lane) {
  if (!lane->stream.settle() || lane->bytes() > tuning::kMostKeptPerLane) return;
  const std::lock_guard lock(lanes_mutex_);
  lanes_.push_back(std::move(lane));
}

void Device::wait_for(void* stream) const {
  const Current current(context_);
  context_.driver.check(context_.driver.cuStreamSynchronize(static_cast<StreamHandle>(stream)),
                        "finish the work on the text's stream");
}

void Device::read(void* target, const void* source, std::size_t bytes) {
  const Current current(context_);
  std::unique_ptr<Lane> lane = borrow_lane();
  lane->stream.download(target, source, bytes);
  lane->stream.wait();
  return_lane(std::move(lane));
}

}  // namespace warpmatch::gpu
