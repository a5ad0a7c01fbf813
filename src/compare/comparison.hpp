// One call's strings and devices. Under `auto` a GPU is started once the estimates say that it saves more than that
// costs, and work that it fails at is done again on the CPU.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "base/memory_budget.hpp"
#include "compare/coding.hpp"
#include "gpu/choice.hpp"
#include "gpu/device.hpp"

namespace warpmatch::compare {

enum class Engine : std::uint8_t { automatic, diagonals, band, table, dense, pairs, pieces };

struct Estimate {
  double core_seconds = 0;
  double gpu_seconds = 0;
};

class Comparison {
 public:
  // Without `right`, the left list is both.
  Comparison(const Strings& left, const Strings* right, const CompareOptions& given, MatrixMemory matrix = {});

  [[nodiscard]] const Codes& codes() const { return coded_.codes; }
  [[nodiscard]] std::span<const Segment> left() const { return coded_.lists[0]; }
  [[nodiscard]] std::span<const Segment> right() const { return coded_.lists[is_self_ ? 0 : 1]; }
  [[nodiscard]] u32 limit() const { return std::min(options.max_errors.value_or(kNoLimit), kNoLimit); }

  // Whether a GPU would get this work. It may start one.
  bool prefers_gpu(Estimate estimate);
  [[nodiscard]] double seconds_for(Estimate estimate, bool on_gpu) const;
  // On the best device that may be used, with its start.
  [[nodiscard]] double least_seconds_for(Estimate estimate) const;
  // How many devices can take work at once.
  [[nodiscard]] unsigned slots(bool on_gpu) const {
    return on_gpu && !gpus_.empty() ? static_cast<unsigned>(gpus_.size()) : 1;
  }
  // `work` may be called twice. `symbols` is for the report.
  void run(bool on_gpu, u64 symbols, const std::function<void(Comparer&)>& work, unsigned slot = 0);
  void copy_to_gpu(void* target, std::span<const u32> costs) const;

  [[nodiscard]] bool explains() const { return options.report != nullptr; }
  // A line is said once, and only the first few are.
  void explain(const std::string& line);
  void report_progress(u64 done) const;
  // Fills in the report.
  void finish() const;

  const CompareOptions& options;
  const Engine engine;
  const unsigned threads;
  const MemoryBudget budget;

 private:
  struct Gpu {
    gpu::Device* device;
    std::unique_ptr<Comparer> comparer;
  };

  // Holds what has been fetched from a GPU, or gathered.
  struct Fetched {
    HugeVector<char> bytes;
    std::vector<std::int64_t> offsets;
  };

  Column on_host(const Strings& strings, Fetched& fetched);
  void fetch(const DeviceText& text, Fetched& fetched);
  void gather(const Scattered& strings, Fetched& fetched) const;
  gpu::Device& stay_on_holder(const void* bytes, std::size_t size);
  void start(int ordinal);
  void give_up(std::string_view why);

  gpu::DeviceChoice choice_;
  const bool is_self_;
  bool is_resident_ = false;
  CodedLists coded_;
  std::unique_ptr<Comparer> cpu_;
  std::vector<Gpu> gpus_;
  bool has_given_up_ = false;
  double saved_ = 0;

  std::mutex mutex_;
  std::map<std::string, Usage::Device> usage_;
  std::string decision_;
  std::vector<std::string> lines_;
};

// Refuses options that are out of range.
Engine checked_engine(const CompareOptions& options);
// Refuses strings of unequal sizes.
void check_hamming(const Segment& left, const Segment& right);

}  // namespace warpmatch::compare
