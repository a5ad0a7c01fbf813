// One search: workers take chunks from one source, scan and resolve them, and their parcels are put back in order.
//
// The caller is the first worker, and the others start only if there is a second chunk.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "base/ordered_queue.hpp"
#include "base/tasks.hpp"
#include "search/gpus.hpp"
#include "search/output.hpp"
#include "search/sizes.hpp"
#include "search/tally.hpp"
#include "search/watch.hpp"

namespace warpmatch {

struct SearchJob {
  const Plan& plan;
  const Sizes& sizes;
  Gpus& gpus;
  ChunkSource& source;
  Output& output;
  const Observer& observer;
  const gpu::Program* resident = nullptr;  // Of the GPU that holds the text.
  bool is_one_record = false;

  // An excerpt is made on the host, so for that the text is fetched.
  [[nodiscard]] bool scans_in_place() const { return resident != nullptr && !plan.makes_excerpts(); }
};

class Pipeline {
 public:
  explicit Pipeline(const SearchJob& job);

  // Returns the first error in the order of the text, if there was one.
  std::exception_ptr run();
  // Afterwards: whether a sink or an error ended it early.
  [[nodiscard]] bool was_stopped() const { return is_stopped_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }

  // The rest is for workers.
  [[nodiscard]] const SearchJob& job() const { return job_; }
  [[nodiscard]] const Watch& watch() const { return watch_; }
  [[nodiscard]] unsigned workers() const { return workers_; }
  // Null for the CPU.
  [[nodiscard]] const gpu::Program* program_for(std::size_t lane) const;
  [[nodiscard]] std::size_t chunk_size(bool on_gpu) const;
  [[nodiscard]] double share_of_text(const Chunk& chunk) const;
  void add_workers(std::size_t chunk_size);
  // One worker calls this between chunks, to leave its core to a GPU's start.
  void make_way() const;
  // False once the search has ended.
  bool push(std::uint64_t sequence, Parcel& parcel, bool ends_chunk);
  void note(int ordinal, const Work& work, double scan_seconds);

 private:
  void work(unsigned index) noexcept;
  bool deliver(Parcel& parcel) noexcept;
  void stop(std::exception_ptr error) noexcept;

  const SearchJob job_;
  const std::optional<std::uint64_t> text_size_;
  const bool suits_gpu_;
  unsigned workers_ = 1;
  std::atomic<bool> is_caller_done_ = false;
  Watch watch_;
  OrderedQueue<Parcel> queue_;

  std::mutex mutex_;
  bool is_stopped_ = false;
  std::exception_ptr error_;
  Tally tally_;
  double cpu_scan_seconds_ = 0;
  TaskGroup helpers_;
};

}  // namespace warpmatch
