#include "search/readings.hpp"

#include <algorithm>
#include <thread>

#include "base/machine.hpp"
#include "io/file_stream.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

// The lock is held for microseconds, and a thread that has slept on it takes far longer to wake.
void lock_awake(std::unique_lock<std::mutex>& lock) {
  for (int tries = 0; tries < tuning::kTriesBeforeSleep; ++tries) {
    if (lock.try_lock()) return;
    std::this_thread::yield();
  }
  lock.lock();
}

class FailedSource final : public ChunkSource {
 public:
  // NOLINTNEXTLINE(bugprone-throw-keyword-missing): it is kept for its turn.
  explicit FailedSource(std::exception_ptr error) : error_(std::move(error)) {}

  bool next(Chunk& chunk, std::size_t /*bytes*/, Staging& /*staging*/) override {
    if (is_over_.exchange(true)) return false;
    chunk.sequence = 0;
    chunk.input_bytes = 0;
    std::rethrow_exception(error_);
  }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return 0; }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return 0; }
  void cancel() override { is_over_ = true; }

 private:
  std::exception_ptr error_;
  std::atomic<bool> is_over_ = false;
};

}  // namespace

Readings::Readings(std::unique_ptr<ChunkSource> source, const std::string& path) : begun_(1) {
  Reading& reading = *active_.emplace_back(std::make_shared<Reading>());
  reading.path = path;
  reading.escaped_path = escape(path);
  reading.size = source->remaining();
  reading.source = std::move(source);
}

Readings::Readings(const Files& files, FileOptions options, MakeSource make_source)
    : files_(&files),
      options_(std::move(options)),
      make_source_(std::move(make_source)),
      most_open_(std::clamp<std::uint64_t>(usable_descriptors() / 4, 1, tuning::kMostOpenFiles)) {
  if (files.first != nullptr) {
    Reading& reading = *active_.emplace_back(std::make_shared<Reading>());
    reading.index = begun_++;
    reading.path = files.first->path();
    this->make_source(reading, files.first);
  }
  look_ahead();
}

std::shared_ptr<Reading> Readings::choose(const Request& request, List& own) {
  std::unique_lock lock(mutex_, std::defer_lock);
  lock_awake(lock);
  while (!is_cancelled_ && (!active_.empty() || has_upcoming_ || openers_ > 0)) {
    Offer offer = look_for_work(request, own);
    if (!own.empty()) {
      // Whoever opens a file takes its first chunk.
      std::shared_ptr<Reading> shared = open(own, request.most_own_bytes, lock);
      if (!own.empty()) return own.front();
      if (shared) return shared;
    } else if (offer.least_busy) {
      return std::move(offer.least_busy);
    } else {
      wake_at_ = std::min(wake_at_.load(), offer.wake_at);
      if (finished_ < offer.wake_at) changed_.wait(lock);
    }
  }
  return nullptr;
}

Readings::Offer Readings::look_for_work(const Request& request, List& batch) {
  // Batches grow with the files seen, so that a few files are still spread over the workers.
  const std::size_t count =
      std::clamp<std::uint64_t>(std::min(begun_, most_open_) / (2 * std::uint64_t{request.workers}), 1,
                                request.workers > 1 ? tuning::kFilesPerBatch : 1);
  Offer offer;
  unsigned fewest = ~0U;
  for (auto at = active_.begin(); at != active_.end(); ++at) {
    const Reading& reading = **at;
    if (reading.state == Reading::State::awaits_turn && reading.index != finished_) {
      offer.wake_at = reading.index;
      return offer;
    }
    if (reading.state != Reading::State::shared) {
      do {
        batch.push_back(std::move(*at));
        at = active_.erase(at);
      } while (batch.size() < count && at != active_.end() && (*at)->state == Reading::State::unopened);
      return offer;
    }
    if (const unsigned readers = reading.source->readers(); readers < fewest) {
      offer.least_busy = *at;
      fewest = readers;
    }
    if (fewest == 0 || request.stays_near) return offer;
  }
  if (has_upcoming_ && begun_ - finished_ + count > most_open_) {
    offer.wake_at = begun_ - (most_open_ / 2);
  } else {
    begin_files(count, batch);
  }
  return offer;
}

void Readings::begin_files(std::size_t count, List& batch) {
  while (has_upcoming_ && batch.size() < count) {
    Reading& reading = *batch.emplace_back(std::make_shared<Reading>());
    reading.state = Reading::State::unopened;
    reading.index = begun_++;
    reading.path = std::move(upcoming_);
    look_ahead();
  }
}

void Readings::look_ahead() {
  has_upcoming_ = false;
  if (std::optional<std::string> path = files_->next_path ? files_->next_path() : std::nullopt) {
    upcoming_ = std::move(*path);
    has_upcoming_ = true;
  }
}

std::shared_ptr<Reading> Readings::open(List& batch, std::size_t most_own_bytes, std::unique_lock<std::mutex>& lock) {
  ++openers_;
  lock.unlock();
  auto rest = batch.begin();
  for (std::uint64_t bytes = 0; rest != batch.end(); ++rest) {
    Reading& reading = **rest;
    reading.state = Reading::State::awaits_turn;
    const bool is_due = rest == batch.begin() && reading.index == finished_;
    if (!is_due && !io::FileStream::can_be_read_early(reading.path)) break;
    make_source(reading, nullptr);
    reading.state = Reading::State::shared;
    if (!reading.size || (bytes += *reading.size) > most_own_bytes) break;
    reading.state = Reading::State::own;
  }
  std::shared_ptr<Reading> shared = rest != batch.end() && (*rest)->source ? *rest : nullptr;
  lock_awake(lock);
  if (is_cancelled_) {
    batch.clear();
    return nullptr;
  }
  for (auto each = rest; each != batch.end(); ++each)
    active_.insert(std::ranges::upper_bound(active_, (*each)->index, {}, &Reading::index), *each);
  if ((--openers_ == 0 && !has_upcoming_) || rest != batch.end()) changed_.notify_all();
  batch.erase(rest, batch.end());
  return shared;
}

void Readings::make_source(Reading& reading, File* opened) const {
  reading.escaped_path = escape(reading.path);
  try {
    if (opened == nullptr) opened = &reading.own_file.emplace(reading.path, options_);
    reading.source = make_source_(*opened, reading.index);
    reading.file = opened;
  } catch (...) {
    reading.source = std::make_unique<FailedSource>(std::current_exception());
  }
  reading.size = reading.source->remaining();
}

bool Readings::is_first(const Reading& reading) const {
  const std::lock_guard lock(mutex_);
  return !active_.empty() && active_.front().get() == &reading;
}

void Readings::retire(const Reading& reading) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(active_, &reading, &std::shared_ptr<Reading>::get);
  if (found == active_.end()) return;
  if (reading.source->may_block()) retired_pipe_ = *found;
  active_.erase(found);
  changed_.notify_all();
}

void Readings::finish(Reading& reading) {
  if (reading.state == Reading::State::shared) {
    reading.source->cancel();
    retire(reading);
  }
  if (++finished_ < wake_at_) return;
  const std::lock_guard lock(mutex_);
  wake_at_ = kNever;
  changed_.notify_all();
}

void Readings::cancel() {
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Reading>& reading : active_) {
    if (reading->source) reading->source->cancel();
  }
  if (const auto pipe = retired_pipe_.lock()) pipe->source->cancel();
  active_.clear();
  is_cancelled_ = true;
  changed_.notify_all();
}

}  // namespace warpmatch
