// Ending a long call from another thread.
#pragma once

#include <exception>
#include <stop_token>

namespace warpmatch {

class Stopped : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the work was asked to stop"; }
};

/// While it lasts, this thread's calls of the library throw `Stopped` soon after the token is asked to stop. A kernel
/// that a GPU has begun runs to its end.
class StopScope {
 public:
  explicit StopScope(std::stop_token token);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

 private:
  std::stop_token outer_;
};

}  // namespace warpmatch
