#include "base/tasks.hpp"

#include <pthread.h>

#include <deque>
#include <system_error>
#include <thread>
#include <utility>

namespace warpmatch {

class ThreadPool {
 public:
  // Never destroyed, since its threads outlive main. A forked child has none of them, and abandons the pool.
  static ThreadPool& instance() {
    static ThreadPool* pool = [] {
      pthread_atfork(nullptr, nullptr, [] { pool = new ThreadPool; });
      return new ThreadPool;
    }();
    return *pool;
  }

  bool run(std::function<void()> task, TaskGroup& group) {
    const std::lock_guard lock(mutex_);
    if (idle_ == 0) {
      try {
        std::jthread([this] { serve(); }).detach();
      } catch (const std::system_error&) {
        return false;
      }
      ++idle_;
    }
    queue_.emplace_back(std::move(task), &group);
    --idle_;
    queued_.notify_one();
    return true;
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      queued_.wait(lock, [this] { return !queue_.empty(); });
      auto [task, group] = std::move(queue_.front());
      queue_.pop_front();
      lock.unlock();
      std::exchange(task, nullptr)();
      lock.lock();
      ++idle_;  // Before the group hears, so that its next search finds this thread free.
      group->finish_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable queued_;
  std::deque<std::pair<std::function<void()>, TaskGroup*>> queue_;
  std::size_t idle_ = 0;  // Threads that no queued task has claimed.
};

bool TaskGroup::spawn(std::function<void()> task) {
  spawner_.set();
  {
    const std::lock_guard lock(mutex_);
    ++running_;
  }
  const bool started = ThreadPool::instance().run(std::move(task), *this);
  if (!started) finish_one();
  return started;
}

void TaskGroup::wait() {
  if (spawner_.is_inherited()) return;
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [this] { return running_ == 0; });
}

void TaskGroup::finish_one() {
  const std::lock_guard lock(mutex_);
  if (--running_ == 0) finished_.notify_all();
}

}  // namespace warpmatch
