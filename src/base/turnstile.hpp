// Lets threads through a short serial step in the order of their tickets, 0, 1, 2, ...
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <limits>
#include <mutex>
#include <thread>

namespace warpmatch {

class Turnstile {
 public:
  // Runs `step` after the steps of all earlier tickets. False, with nothing run, if the ticket has been turned away.
  template <class Step>
  bool pass(std::uint64_t ticket, Step step) {
    const auto decided = [&] { return turn_ == ticket || ticket >= closed_from_; };
    // Once threads sleep here, each waits for the one before it to wake, and the queue never clears.
    for (int spins = 0; spins < kSpins && !decided(); ++spins) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, decided);
    if (ticket >= closed_from_) return false;
    step();
    ++turn_;
    changed_.notify_all();
    return true;
  }

  // Turns away this ticket and all later ones.
  void close_from(std::uint64_t ticket) {
    const std::lock_guard lock(mutex_);
    closed_from_ = std::min<std::uint64_t>(closed_from_, ticket);
    changed_.notify_all();
  }

 private:
  static constexpr int kSpins = 500;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<std::uint64_t> turn_ = 0;
  std::atomic<std::uint64_t> closed_from_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace warpmatch
