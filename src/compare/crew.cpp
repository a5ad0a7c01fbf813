#include "compare/crew.hpp"

#include <algorithm>
#include <cmath>

#include "base/isa.hpp"
#include "base/limits.hpp"
#include "base/scattered_source.hpp"
#include "base/stop.hpp"
#include "compare/limits.hpp"
#include "cpu/comparer.hpp"
#include "gpu/offsets.hpp"
#include "gpu/runtime.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::compare {

Crew::Crew(const Resources& resources, CompareSummary* summary)
    : threads(threads_for(resources.threads)), budget(resources.max_memory), summary_(summary), choice_(resources) {
  check_threads(resources.threads);
  if (choice_.is_automatic) decision_ = gpu::kNoneStarted;
}

Column Crew::on_host(const Strings& strings, Fetched& fetched) {
  if (const auto* column = std::get_if<Column>(&strings)) {
    check_count(subtract_to_zero(column->offsets.size(), 1));
    check_offsets(column->offsets, column->bytes.size());
    return *column;
  }
  if (const auto* text = std::get_if<DeviceText>(&strings)) {
    budget.require(text->size, "comparing these strings");
    in_place(*text, fetched);
    fetched.bytes.resize(text->size);
    if (text->size > 0) stay_on_holder(text->bytes, text->size).read(fetched.bytes.data(), text->bytes, text->size);
  } else {
    gather(std::get<Scattered>(strings), fetched);
  }
  return {{fetched.bytes.data(), fetched.bytes.size()}, fetched.offsets};
}

Column Crew::in_place(const DeviceText& text, Fetched& fetched) {
  check_count(text.records);
  fetched.offsets = gpu::fetch_offsets(text, choice_, budget);
  if (text.size > 0) stay_on_holder(text.bytes, text.size).wait_for(text.stream);
  check_offsets(fetched.offsets, text.size);
  return {{static_cast<const char*>(text.bytes), text.size}, fetched.offsets};
}

gpu::Device& Crew::stay_on_holder(const void* bytes, std::size_t size) {
  const int ordinal = choice_.ordinal_holding(bytes, size);
  if (std::exchange(is_resident_, true) && choice_.ordinals.front() != ordinal)
    fail(ErrorKind::request, "the arguments are on different GPUs");
  choice_.is_automatic = false;
  choice_.ordinals = {ordinal};
  decision_.clear();
  return gpu::Runtime::instance().device(ordinal);
}

void Crew::gather(const Scattered& strings, Fetched& fetched) const {
  check_count(strings.count);
  const ScatteredIndex index(strings, threads);
  budget.require(index.bytes() + (strings.count * sizeof(std::int64_t)), "comparing these strings");
  fetched.bytes.resize(index.bytes());
  fetched.offsets.resize(strings.count + 1);
  index.copy_to(fetched.bytes.data(), fetched.offsets.data(), threads);
  check_offsets(fetched.offsets, fetched.bytes.size());
}

void Crew::begin() {
  for (const int ordinal : choice_.ordinals) start(ordinal);
  if (!explains()) return;
  explain(formatted("threads: up to {}, with {}", threads, name_of(active_isa())));
  explain(choice_.explain(gpus_.empty() ? "" : first_gpu().description()));
}

void Crew::start(int ordinal) {
  gpus_.push_back(&gpu::Runtime::instance().device(ordinal));
  ++usable_gpus_;
}

void Crew::give_up(std::string_view why) {
  has_given_up_ = true;
  usable_gpus_ = 0;
  decision_ = gpu::given_up_because(why);
}

double Crew::seconds_for(Estimate estimate, bool on_gpu) const {
  constexpr double kWidestVector = 512;
  if (on_gpu) return (estimate.gpu_seconds / slots(true)) + (tuning::kLeastGpuNanoseconds / 1e9);
  return estimate.core_seconds * kWidestVector / static_cast<double>(cpu::tables_at_once() * threads);
}

double Crew::least_seconds_for(Estimate estimate) const {
  if (!choice_.is_automatic) return seconds_for(estimate, usable_gpus_ > 0);
  // Whether there is a GPU is not known before its start, so a long job counts on neither it nor its absence.
  const double on_cpu = seconds_for(estimate, false);
  return std::min(on_cpu, std::sqrt(on_cpu * (seconds_for(estimate, true) + tuning::kGpuStartSeconds)));
}

bool Crew::prefers_gpu(Estimate estimate, std::optional<double> times_left) {
  if (!choice_.is_automatic) return usable_gpus_ > 0;
  const double saving = seconds_for(estimate, false) - seconds_for(estimate, true);
  const std::lock_guard lock(gpus_mutex_);
  if (saving <= 0 || has_given_up_) return false;
  saved_ += saving;
  const double expected = times_left ? times_left.value() * saving : saved_;
  if (gpus_.empty() && expected > tuning::kGpuStartSeconds) {
    try {
      start(0);
      decision_ = gpu::started_to_save(expected);
    } catch (const Error& error) {
      give_up(error.what());
    }
  }
  return usable_gpus_ > 0;
}

void Crew::run_on(bool on_gpu, u64 bytes, const std::function<void(gpu::Device*)>& work, unsigned slot) {
  stop_if_asked();
  gpu::Device* const gpu = on_gpu && usable_gpus_ > 0 ? gpus_[slot] : nullptr;
  const double began = now();
  try {
    work(gpu);
  } catch (const Error& error) {
    if (gpu == nullptr || !choice_.is_automatic || error.kind() != ErrorKind::device) throw;
    {
      const std::lock_guard lock(gpus_mutex_);
      give_up(error.what());
    }
    return run_on(false, bytes, work, 0);
  }
  if (!explains()) return;
  const std::string name = gpu != nullptr ? formatted("cuda:{}", gpu->ordinal()) : "cpu";
  const std::lock_guard lock(summary_mutex_);
  Usage::Device& device = usage_[name];
  device.name = name;
  device.bytes += bytes;
  // Time in which several threads had work on it counts once.
  const double ended = now();
  device.seconds += ended - std::max(began, std::exchange(counted_until_[name], ended));
}

void Crew::explain(const std::string& line) {
  constexpr std::size_t kMostLines = 30;
  const std::lock_guard lock(summary_mutex_);
  if (lines_.size() < kMostLines && std::ranges::count(lines_, line) == 0) lines_.push_back(line);
}

void Crew::finish() const {
  if (!explains()) return;
  CompareSummary& summary = *summary_ = {};
  for (const std::string& line : lines_) summary.explanation.append(line) += '\n';
  for (const auto& [name, device] : usage_) summary.usage.devices.push_back(device);
  summary.usage.gpu_decision = decision_;
}

}  // namespace warpmatch::compare
