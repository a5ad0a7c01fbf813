#include "search/readings.hpp"

#include <algorithm>

#include "base/machine.hpp"
#include "io/file_stream.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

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

Readings::Readings(const Files& files, MakeSource make_source)
    : files_(&files),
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

std::shared_ptr<Reading> Readings::choose(bool stays_near) {
  std::unique_lock lock(mutex_);
  while (!active_.empty() || has_upcoming_) {
    std::shared_ptr<Reading> reading = least_busy(stays_near);
    if (reading && reading->source->readers() == 0) return reading;
    if (!active_.empty() && active_.front()->state == Reading::State::unopened && active_.front()->index == finished_) {
      --unopened_;
      reading = active_.front();
      open(*reading, lock);
    } else if (may_begin_another(stays_near)) {
      reading = active_.emplace_back(std::make_shared<Reading>());
      reading->state = Reading::State::opening;
      reading->index = begun_++;
      reading->path = std::move(upcoming_);
      look_ahead();
      // Whoever opens a file takes its first chunk, which for most is the only one.
      if (open(*reading, lock)) return reading;
    } else if (reading) {
      return reading;
    } else {
      changed_.wait(lock);
    }
  }
  return nullptr;
}

std::shared_ptr<Reading> Readings::least_busy(bool stays_near) const {
  const std::shared_ptr<Reading>* best = nullptr;
  unsigned fewest = ~0U;
  for (const std::shared_ptr<Reading>& reading : active_) {
    if (reading->state == Reading::State::open) {
      if (const unsigned readers = reading->source->readers(); readers < fewest) {
        best = &reading;
        fewest = readers;
      }
    }
    if (fewest == 0 || stays_near) break;
  }
  return best != nullptr ? *best : nullptr;
}

bool Readings::may_begin_another(bool stays_near) const {
  return has_upcoming_ && begun_ - finished_ < most_open_ && (active_.empty() || (!stays_near && unopened_ == 0));
}

void Readings::look_ahead() {
  has_upcoming_ = false;
  if (std::optional<std::string> path = files_->next_path ? files_->next_path() : std::nullopt) {
    upcoming_ = std::move(*path);
    has_upcoming_ = true;
  }
}

bool Readings::open(Reading& reading, std::unique_lock<std::mutex>& lock) {
  const bool is_due = reading.index == finished_;
  reading.state = Reading::State::opening;
  lock.unlock();
  const bool opens = is_due || io::FileStream::can_be_read_early(reading.path);
  if (opens) make_source(reading, nullptr);
  lock.lock();
  reading.state = opens ? Reading::State::open : Reading::State::unopened;
  unopened_ += opens ? 0 : 1;
  changed_.notify_all();
  return opens;
}

void Readings::make_source(Reading& reading, File* opened) const {
  reading.escaped_path = escape(reading.path);
  try {
    if (opened == nullptr) opened = &reading.own_file.emplace(reading.path, files_->options);
    reading.source = make_source_(*opened);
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
  if (std::erase_if(active_, [&](const auto& active) { return active.get() == &reading; }) > 0) changed_.notify_all();
}

void Readings::finish(Reading& reading) {
  reading.source->cancel();
  retire(reading);
  const std::lock_guard lock(mutex_);
  ++finished_;
  changed_.notify_all();
}

void Readings::cancel() {
  const std::lock_guard lock(mutex_);
  for (const std::shared_ptr<Reading>& reading : active_) {
    if (reading->state == Reading::State::open) reading->source->cancel();
  }
  active_.clear();
  has_upcoming_ = false;
  changed_.notify_all();
}

}  // namespace warpmatch
