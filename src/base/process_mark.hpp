// Remembers which process started something that a forked child cannot use: threads, or CUDA.
#pragma once

#include <unistd.h>

#include <atomic>

namespace warpmatch {

class ProcessMark {
 public:
  void set() { process_ = getpid(); }
  [[nodiscard]] bool is_inherited() const { return process_ != 0 && process_ != getpid(); }

 private:
  std::atomic<pid_t> process_ = 0;
};

}  // namespace warpmatch
