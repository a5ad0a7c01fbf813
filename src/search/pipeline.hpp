// One search: workers take chunks from its texts, scan and resolve them, and their parcels are put back in order.
//
// The caller is the first worker, and the others start only if there is a second chunk.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "base/ordered_queue.hpp"
#include "base/stop.hpp"
#include "base/tasks.hpp"
#include "search/gpus.hpp"
#include "search/output.hpp"
#include "search/sizes.hpp"
#include "search/tally.hpp"
#include "search/watch.hpp"

namespace warpmatch {

class Pipeline;

struct SearchJob {
  const Plan& plan;
  const Sizes& sizes;
  Gpus& gpus;
  Readings& readings;
  Output& output;
  const Observer& observer;
  std::function<void(Pipeline&, unsigned index)> work;  // What each worker does.
  const gpu::Program* resident = nullptr;               // Of the GPU that holds the text.
  bool is_one_record = false;

  // An excerpt is made on the host, so for that the text is fetched.
  [[nodiscard]] bool scans_in_place() const { return resident != nullptr && !plan.makes_excerpts(); }
};

class Pipeline {
 public:
  explicit Pipeline(const SearchJob& job);

  // Returns the first error in the order of the text, if there was one.
  std::exception_ptr run();
  [[nodiscard]] const Tally& tally() const { return tally_; }

  // The rest is for workers.
  [[nodiscard]] const SearchJob& job() const { return job_; }
  [[nodiscard]] unsigned workers() const { return workers_; }
  [[nodiscard]] const Watch& watch() const { return watch_; }
  // Returns `count`, unless a buffer for so many ends that lie in one place is too much.
  [[nodiscard]] u64 room_for_ends(u64 count) const;
  // Null for the CPU.
  [[nodiscard]] const gpu::Program* program_for(std::size_t lane, const Reading& reading) const;
  [[nodiscard]] std::size_t chunk_size(bool on_gpu) const;
  // The first worker calls this for each chunk that it takes, and the others start once there is enough to do.
  void recruit(const Reading& reading, const Chunk& chunk, bool on_gpu);
  // One worker calls this between chunks, to leave its core to a GPU's start.
  void make_way() const;

  // These are for their couriers.
  std::shared_ptr<Reading> choose(Readings::List& own);
  // False once the search has ended.
  bool push(std::vector<OrderedQueue<Parcel>::Entry> entries, Parcel& spare);
  // Returns the device's total.
  Work add_to_tally(int ordinal, const Work& work);
  [[nodiscard]] bool may_start_gpu_for(const Reading& reading) const;
  // Adds to the tally, and may start a GPU.
  void note(const Reading& reading, int ordinal, const Work& work, double scan_seconds);

 private:
  [[nodiscard]] bool suits_gpu(const Reading& reading) const;
  void work(unsigned index) noexcept;
  Flow deliver(Parcel& parcel) noexcept;
  // False if the search is to stop.
  bool end_text(Reading& reading, std::uint64_t records, const std::exception_ptr& error);
  void stop(std::exception_ptr error) noexcept;

  const SearchJob job_;
  const std::stop_token stop_token_ = current_stop_token();
  bool has_recruited_ = false;
  unsigned workers_ = 1;
  std::atomic<bool> is_caller_done_ = false;
  alignas(kCacheLine) bool is_within_text_ = false;  // Of the parcels delivered. What is above, all workers read.
  Watch watch_;
  OrderedQueue<Parcel> queue_;

  std::atomic<double> cpu_scan_seconds_ = 0;

  std::mutex mutex_;
  bool is_stopped_ = false;
  std::exception_ptr error_;
  Tally tally_;
  TaskGroup helpers_;
};

}  // namespace warpmatch
