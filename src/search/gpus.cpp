#include "search/gpus.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "gpu/runtime.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {

Gpus::Gpus(const Plan& plan) : plan_(plan), choice_(plan.options.resources) {
  if (is_automatic()) decision_ = gpu::kNoneStarted;
  if (choice_.ordinals.empty()) return;
  user_.set();
  for (const int ordinal : choice_.ordinals) working_.push_back(&program_on(ordinal));
  is_working_ = true;
}

const gpu::Program* Gpus::program_for(std::size_t lane) const {
  if (!is_working_) return nullptr;
  if (!user_.is_inherited()) return working_[lane % working_.size()];
  if (!is_automatic()) fail(ErrorKind::device, "CUDA was started before this process was forked");
  return nullptr;
}

const gpu::Program& Gpus::program_holding(const void* bytes, std::size_t size) {
  return program_on(choice_.ordinal_holding(bytes, size));
}

const gpu::Program& Gpus::program_on(int ordinal) {
  const std::lock_guard lock(programs_mutex_);
  return programs_.try_emplace(ordinal, plan_, gpu::Runtime::instance().device(ordinal)).first->second;
}

void Gpus::consider_starting(double saved, double expected) {
  const std::lock_guard lock(decision_mutex_);
  saved_ += std::max(saved, 0.0);
  // A pipe, or a run of small texts, is expected to go on for as long again.
  const double saving = std::max(saved_, expected);
  if (is_decided_ || saving < tuning::kGpuStartSeconds) return;
  is_decided_ = true;
  start_in_background(saving);
}

void Gpus::start_in_background(double saving) {
  decision_ = gpu::started_to_save(saving);
  user_.set();
  is_starting_ = true;
  const bool has_thread = starter_.spawn([this] {
    try {
      working_ = {&program_on(0)};
      is_working_ = true;
    } catch (const std::exception& error) {
      give_up(error.what());
    }
    is_starting_ = false;
  });
  if (has_thread) return;
  is_starting_ = false;
  decision_ = "none was started, for lack of a thread";
}

void Gpus::give_up(std::string_view why) {
  is_working_ = false;
  const std::lock_guard lock(decision_mutex_);
  decision_ = gpu::given_up_because(why);
}

std::string Gpus::decision() const {
  const std::lock_guard lock(decision_mutex_);
  return decision_;
}

}  // namespace warpmatch
