#include "search/pipeline.hpp"

#include <algorithm>
#include <thread>

#include "base/limits.hpp"
#include "base/machine.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {

Pipeline::Pipeline(const SearchJob& job)
    : job_(job), watch_(job.observer), queue_([this](Parcel& parcel) { return deliver(parcel); }) {}

std::exception_ptr Pipeline::run() {
  work(0);
  is_caller_done_ = true;
  helpers_.wait();
  job_.output.help();
  return error_;
}

void Pipeline::work(unsigned index) noexcept {
  const StopScope scope(stop_token_);
  try {
    job_.work(*this, index);
  } catch (...) {
    stop(std::current_exception());
  }
}

bool Pipeline::suits_gpu(const Reading& reading) const {
  return !job_.gpus.is_automatic() || !reading.size ||
         static_cast<double>(*reading.size) * job_.plan.nanoseconds_per_byte >= tuning::kLeastGpuNanoseconds;
}

const gpu::Program* Pipeline::program_for(std::size_t lane, const Reading& reading) const {
  if (job_.resident != nullptr) return job_.resident;
  return suits_gpu(reading) ? job_.gpus.program_for(lane) : nullptr;
}

std::size_t Pipeline::chunk_size(bool on_gpu) const {
  if (!job_.scans_in_place()) return on_gpu ? job_.sizes.gpu_chunk : job_.sizes.cpu_chunk;
  const bool only_counts = job_.is_one_record && job_.output.detail() == Detail::count && job_.plan.ends_are_hits();
  if (only_counts) return job_.sizes.resident_count_chunk;
  // Each slot may fetch all of its chunk's text. Together they keep within half of the limit.
  const std::size_t share = job_.plan.budget.limit() / 2 / (2 * job_.sizes.resident_workers());
  return std::min(job_.sizes.resident_chunk, std::max(share, job_.sizes.gpu_chunk));
}

u64 Pipeline::room_for_ends(u64 count) const {
  if (count > kMaxEnds) fail(ErrorKind::memory, "more than {} matches end in one place", kMaxEnds);
  job_.plan.budget.require(workers_ * count * Resolver::kBytesPerEnd,
                           "holding, on each thread, the matches that end in one place");
  return count;
}

void Pipeline::recruit(const Reading& reading, const Chunk& chunk, bool on_gpu) {
  const bool has_more_files = job_.readings.has_more_files();
  if (has_recruited_ || (chunk.last && (!has_more_files || reading.index + 1 < tuning::kFilesBeforeThreads))) return;
  has_recruited_ = true;
  std::uint64_t workers = job_.sizes.workers(job_.plan, job_.output.detail());
  if (job_.scans_in_place()) workers = std::min<std::uint64_t>(workers, job_.sizes.resident_workers());
  if (const auto remaining = reading.source->remaining(); remaining && !has_more_files)
    workers = std::min(workers, 2 + (*remaining / chunk_size(on_gpu)));
  workers_ = static_cast<unsigned>(workers);
  if (has_more_files && workers > 1) reserve_descriptors(job_.readings.most_open());
  queue_.set_capacity(workers * tuning::kQueuedParcelsPerThread, job_.sizes.parcel);
  for (unsigned index = 1; index < workers; ++index) {
    if (!helpers_.spawn([this, index] { work(index); })) break;
  }
}

void Pipeline::make_way() const {
  while (job_.gpus.is_starting() && !is_caller_done_) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

std::shared_ptr<Reading> Pipeline::choose(Readings::List& own) {
  return job_.readings.choose({workers_, job_.sizes.cpu_chunk, queue_.is_filling()}, own);
}

bool Pipeline::push(std::vector<OrderedQueue<Parcel>::Entry> entries, Parcel& spare) {
  stop_if_asked();
  const bool is_open = queue_.push(std::move(entries), spare);
  job_.output.help();
  return is_open;
}

Work Pipeline::add_to_tally(int ordinal, const Work& work) {
  const std::lock_guard lock(mutex_);
  Work& total = tally_[ordinal];
  total.add(work);
  return total;
}

bool Pipeline::may_start_gpu_for(const Reading& reading) const {
  return job_.gpus.is_automatic() && suits_gpu(reading);
}

void Pipeline::note(const Reading& reading, int ordinal, const Work& work, double scan_seconds) {
  const auto bytes = static_cast<double>(add_to_tally(ordinal, work).bytes);
  if (ordinal != kCpuOrdinal || !may_start_gpu_for(reading)) return;
  const double seconds = cpu_scan_seconds_ += scan_seconds;

  // A GPU would leave the reading and resolving as they are, and add a trip over the bus.
  const auto saving = [&](double core_seconds, double scanned) {
    return (core_seconds / workers_) - (scanned / tuning::kBusBytesPerSecond);
  };
  const auto remaining = static_cast<double>(reading.source->remaining().value_or(0));
  const bool has_rate = seconds >= tuning::kLeastSampleSeconds && bytes > 0;
  // The first chunks are slow, and a GPU that has started too late to help still delays the exit.
  const double lost = tuning::kWarmUpSeconds * workers_;
  const double trust = (seconds + (lost / 2)) / (seconds + (lost * 3 / 2));
  job_.gpus.consider_starting(saving(scan_seconds, static_cast<double>(work.bytes)),
                              has_rate ? saving(seconds * trust, bytes) * remaining / bytes : 0);
}

Flow Pipeline::deliver(Parcel& parcel) noexcept {
  try {
    Reading& reading = *parcel.reading;
    const Files* files = job_.readings.files();
    if (!std::exchange(is_within_text_, true) && reading.file != nullptr && files->opened) files->opened(*reading.file);
    if (job_.output.take(parcel)) {
      watch_.deliver(parcel);
      if (!parcel.ends_text) return Flow::more;
      if (end_text(reading, parcel.records_so_far, parcel.error)) return Flow::next_text;
    }
    stop(nullptr);
  } catch (...) {
    stop(std::current_exception());
  }
  return Flow::nothing;
}

bool Pipeline::end_text(Reading& reading, std::uint64_t records, const std::exception_ptr& error) {
  is_within_text_ = false;
  watch_.end_text();  // The rows from before any damage need their record too.
  const Files* files = job_.readings.files();
  const bool is_heard = files != nullptr && files->finished;
  std::optional<Error> fault;
  try {
    if (error) std::rethrow_exception(error);
  } catch (const Error& thrown) {
    if (!is_heard || (thrown.kind() != ErrorKind::input && thrown.kind() != ErrorKind::memory)) throw;
    fault = thrown;
  }
  FileResult result{.path = reading.path, .records = records, .error = fault ? &*fault : nullptr};
  if (!job_.output.end_text(result) || (is_heard && !files->finished(result))) return false;
  job_.readings.finish(reading);
  return true;
}

void Pipeline::stop(std::exception_ptr error) noexcept {
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(is_stopped_, true)) error_ = std::move(error);
  }
  queue_.close();
  job_.readings.cancel();
}

}  // namespace warpmatch
