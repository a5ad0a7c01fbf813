#include "search/gpus.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "gpu/runtime.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

// Of `cuda:0,1`.
std::vector<int> parse_ordinals(std::string_view name) {
  constexpr std::string_view kPrefix = "cuda:";
  const auto refuse = [&] {
    fail(ErrorKind::request, "there is no device {}; choose auto, cpu, cuda or a list such as cuda:0,1", quote(name));
  };
  if (!name.starts_with(kPrefix)) refuse();
  std::vector<int> ordinals;
  for (const char* next = name.begin() + kPrefix.size();; ++next) {
    int ordinal = 0;
    const auto [end, error] = std::from_chars(next, name.end(), ordinal);
    if (error != std::errc() || ordinal < 0 || (end != name.end() && *end != ',')) refuse();
    ordinals.push_back(ordinal);
    if (end == name.end()) return ordinals;
    next = end;
  }
}

}  // namespace

std::string_view device_asked_for(const Resources& resources) {
  return resources.device.empty() ? environment("WARPMATCH_DEVICE") : resources.device;
}

Gpus::Gpus(const Plan& plan) : plan_(plan) {
  const std::string_view name = device_asked_for(plan.options.resources);
  is_automatic_ = name.empty() || name == "auto";
  allows_any_ = is_automatic_ || name == "cuda";
  if (is_automatic_) decision_ = "none was started, since the CPU needed less time than starting one takes";
  if (is_automatic_ || name == "cpu") return;
  user_.set();
  ordinals_ = allows_any_ ? std::vector{0} : parse_ordinals(name);
  for (const int ordinal : ordinals_) working_.push_back(&program_on(ordinal));
  is_working_ = true;
}

const gpu::Program* Gpus::program_for(std::size_t lane) const {
  if (!is_working_) return nullptr;
  if (!user_.is_inherited()) return working_[lane % working_.size()];
  if (!is_automatic_) fail(ErrorKind::device, "CUDA was started before this process was forked");
  return nullptr;
}

const gpu::Program& Gpus::program_holding(const void* bytes, std::size_t size) {
  if (!allows_any_ && ordinals_.empty())
    fail(ErrorKind::request, "the text is in a GPU's memory, but the device is cpu");
  const int ordinal = gpu::Runtime::instance().ordinal_holding(bytes, size);
  if (!allows_any_ && std::ranges::find(ordinals_, ordinal) == ordinals_.end()) {
    fail(ErrorKind::request, "the text is in the memory of cuda:{}, which is not among the devices asked for", ordinal);
  }
  return program_on(ordinal);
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
  decision_ = formatted("one was started, to save about {:.1f} s", saving);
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
  decision_ = formatted("one would have helped, but {}", why);
}

std::string Gpus::decision() const {
  const std::lock_guard lock(decision_mutex_);
  return decision_;
}

}  // namespace warpmatch
