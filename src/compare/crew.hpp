// One call's devices, and its summary. Under `auto` a GPU is started once the estimates say that it saves more than
// that costs, and work that it fails at is done again on the CPU.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "base/huge_pages.hpp"
#include "base/memory_budget.hpp"
#include "core/types.hpp"
#include "gpu/choice.hpp"
#include "gpu/device.hpp"
#include "warpmatch/compare.hpp"

namespace warpmatch::compare {

struct Estimate {
  double core_seconds = 0;
  double gpu_seconds = 0;
};

// Holds what has been fetched from a GPU, or gathered.
struct Fetched {
  HugeVector<char> bytes;
  std::vector<std::int64_t> offsets;
};

// Once it has begun, many threads may use it.
class Crew {
 public:
  Crew(const Resources& resources, CompareSummary* summary);

  // Before it begins. Memory on a GPU makes that GPU do all the work.
  Column on_host(const Strings& strings, Fetched& fetched);
  // Only the offsets are fetched, so the bytes are on the GPU.
  Column in_place(const DeviceText& text, Fetched& fetched);
  gpu::Device& stay_on_holder(const void* bytes, std::size_t size);

  // Starts the GPUs that were asked for.
  void begin();

  [[nodiscard]] bool may_use_gpu() const { return choice_.is_automatic || usable_gpus_ > 0; }
  // Whether a GPU would get this work. It may start one. `times_left` is all the work that is left, as a multiple of
  // this; where that is not known, the call is expected to go on for as long again.
  bool prefers_gpu(Estimate estimate, std::optional<double> times_left = {});
  [[nodiscard]] double seconds_for(Estimate estimate, bool on_gpu) const;
  // On the best device that may be used, with its start.
  [[nodiscard]] double least_seconds_for(Estimate estimate) const;
  // How many devices can take work at once. A GPU that starts later does not add to it.
  [[nodiscard]] unsigned slots(bool on_gpu) const { return on_gpu ? std::max(usable_gpus_.load(), 1U) : 1; }
  [[nodiscard]] gpu::Device& first_gpu() const { return *gpus_.front(); }
  // `work` gets null for the CPU, and may be called twice. `bytes` is for the summary.
  void run_on(bool on_gpu, u64 bytes, const std::function<void(gpu::Device*)>& work, unsigned slot);

  [[nodiscard]] bool explains() const { return summary_ != nullptr; }
  // A line is said once, and only the first few are.
  void explain(const std::string& line);
  // Fills in the summary.
  void finish() const;

  const unsigned threads;
  const MemoryBudget budget;

 private:
  void gather(const Scattered& strings, Fetched& fetched) const;
  void start(int ordinal);
  void give_up(std::string_view why);

  CompareSummary* const summary_;
  gpu::DeviceChoice choice_;
  bool is_resident_ = false;

  std::mutex gpus_mutex_;
  std::vector<gpu::Device*> gpus_;
  std::atomic<unsigned> usable_gpus_ = 0;
  bool has_given_up_ = false;
  double saved_ = 0;
  std::string decision_;

  std::mutex summary_mutex_;
  std::map<std::string, Usage::Device> usage_;
  std::map<std::string, double> counted_until_;
  std::vector<std::string> lines_;
};

}  // namespace warpmatch::compare
