#include "search/pipeline.hpp"

#include <algorithm>
#include <thread>

#include "plan/tuning.hpp"
#include "search/worker.hpp"

namespace warpmatch {

Pipeline::Pipeline(const SearchJob& job)
    : job_(job),
      text_size_(job.source.remaining()),
      suits_gpu_(!job.gpus.is_automatic() || !text_size_ ||
                 static_cast<double>(*text_size_) * job.plan.nanoseconds_per_byte >= tuning::kLeastGpuNanoseconds),
      watch_(job.observer, job.source),
      queue_([this](Parcel& parcel) { return deliver(parcel); }) {}

std::exception_ptr Pipeline::run() {
  work(0);
  is_caller_done_ = true;
  helpers_.wait();
  if (!is_stopped_) watch_.finish();
  return error_;
}

void Pipeline::work(unsigned index) noexcept {
  try {
    Worker(*this, index).run();
  } catch (...) {
    stop(std::current_exception());
  }
}

const gpu::Program* Pipeline::program_for(std::size_t lane) const {
  if (job_.resident != nullptr) return job_.resident;
  return suits_gpu_ ? job_.gpus.program_for(lane) : nullptr;
}

std::size_t Pipeline::chunk_size(bool on_gpu) const {
  if (!job_.scans_in_place()) return on_gpu ? job_.sizes.gpu_chunk : job_.sizes.cpu_chunk;
  const bool only_counts = job_.is_one_record && job_.output.detail() == Detail::count && job_.plan.ends_are_hits();
  if (only_counts) return job_.sizes.resident_count_chunk;
  // Each slot may fetch all of its chunk's text. Together they keep within half of the limit.
  const std::size_t share = job_.plan.budget.limit() / 2 / (2 * job_.sizes.resident_workers());
  return std::min(job_.sizes.resident_chunk, std::max(share, job_.sizes.gpu_chunk));
}

double Pipeline::share_of_text(const Chunk& chunk) const {
  const std::uint64_t size = text_size_.value_or(0);
  return size > 0 ? static_cast<double>(chunk.input_bytes) / static_cast<double>(size) : 0;
}

void Pipeline::add_workers(std::size_t chunk_size) {
  std::uint64_t workers = job_.sizes.workers(job_.plan, job_.output.detail());
  if (job_.scans_in_place()) workers = std::min<std::uint64_t>(workers, job_.sizes.resident_workers());
  if (const auto remaining = job_.source.remaining()) workers = std::min(workers, 2 + (*remaining / chunk_size));
  workers_ = static_cast<unsigned>(workers);
  queue_.set_capacity(workers * tuning::kQueuedParcelsPerThread, job_.sizes.parcel);
  for (unsigned index = 1; index < workers; ++index) {
    if (!helpers_.spawn([this, index] { work(index); })) break;
  }
}

void Pipeline::make_way() const {
  while (job_.gpus.is_starting() && !is_caller_done_) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

bool Pipeline::push(std::uint64_t sequence, Parcel& parcel, bool ends_chunk) {
  const bool is_open = queue_.push(sequence, parcel, ends_chunk);
  job_.output.help();
  return is_open;
}

void Pipeline::note(int ordinal, const Work& work, double scan_seconds) {
  std::unique_lock lock(mutex_);
  Work& total = tally_[ordinal];
  total.add(work);
  if (ordinal != kCpuOrdinal || !job_.gpus.is_automatic() || !suits_gpu_) return;
  const double seconds = cpu_scan_seconds_ += scan_seconds;
  const auto bytes = static_cast<double>(total.bytes);
  lock.unlock();

  // A GPU would leave the reading and resolving as they are, and add a trip over the bus.
  const auto saving = [&](double core_seconds, double scanned) {
    return (core_seconds / workers_) - (scanned / tuning::kBusBytesPerSecond);
  };
  const auto remaining = static_cast<double>(job_.source.remaining().value_or(0));
  const bool has_rate = seconds >= tuning::kLeastSampleSeconds && bytes > 0;
  // The first chunks are slow, and a GPU that has started too late to help still delays the exit.
  const double lost = tuning::kWarmUpSeconds * workers_;
  const double trust = (seconds + (lost / 2)) / (seconds + (lost * 3 / 2));
  job_.gpus.consider_starting(saving(scan_seconds, static_cast<double>(work.bytes)),
                              has_rate ? saving(seconds * trust, bytes) * remaining / bytes : 0);
}

bool Pipeline::deliver(Parcel& parcel) noexcept {
  try {
    const bool wants_more = job_.output.deliver(parcel);
    if (wants_more) watch_.deliver(parcel);
    if (wants_more && !parcel.error) return true;
    if (wants_more) watch_.finish();  // The rows from before the damage need their record.
    stop(wants_more ? parcel.error : nullptr);
  } catch (...) {
    stop(std::current_exception());
  }
  return false;
}

void Pipeline::stop(std::exception_ptr error) noexcept {
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(is_stopped_, true)) error_ = std::move(error);
  }
  queue_.close();
  job_.source.cancel();
}

}  // namespace warpmatch
