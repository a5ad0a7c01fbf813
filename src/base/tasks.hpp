// The thread pool. Threads start on first use and are kept for later searches; a forked child gets new ones.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>

#include "base/process_mark.hpp"

namespace warpmatch {

class TaskGroup {
 public:
  TaskGroup() = default;
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup() { wait(); }

  // Gives the task a thread of its own at once, so tasks may wait for each other. The task must not throw.
  // False if the system has no more threads to give.
  bool spawn(std::function<void()> task);
  // In a forked child, the parent's tasks count as done.
  void wait();

 private:
  friend class ThreadPool;
  void finish_one();

  ProcessMark spawner_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::size_t running_ = 0;
};

}  // namespace warpmatch
