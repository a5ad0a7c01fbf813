// Loops whose iterations run on the thread pool.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

#include "base/stop.hpp"
#include "base/tasks.hpp"

namespace warpmatch {

// Calls body(part) for each part below `parts`, on the caller's thread and up to `threads - 1` others.
// The first exception ends the loop and comes out of it.
template <class Body>
void for_each_part(std::size_t parts, unsigned threads, Body body) {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr error;
  const auto work = [&, token = current_stop_token()] {
    const StopScope scope(token);
    try {
      for (std::size_t part = 0; !has_failed && (part = next++) < parts;) {
        stop_if_asked();
        body(part);
      }
    } catch (...) {
      if (!has_failed.exchange(true)) error = std::current_exception();
    }
  };
  TaskGroup helpers;
  for (std::size_t helper = 1; helper < std::min<std::size_t>(parts, threads) && helpers.spawn(work);) ++helper;
  work();
  helpers.wait();
  if (error) std::rethrow_exception(error);
}

}  // namespace warpmatch
