#include "base/stop.hpp"

#include <utility>

namespace warpmatch {
namespace {

thread_local std::stop_token token_of_thread;

}  // namespace

StopScope::StopScope(std::stop_token token) : outer_(std::exchange(token_of_thread, std::move(token))) {}
StopScope::~StopScope() { token_of_thread = std::move(outer_); }

std::stop_token current_stop_token() { return token_of_thread; }

void stop_if_asked() {
  if (token_of_thread.stop_requested()) throw Stopped();
}

}  // namespace warpmatch
