#include "compare/comparison.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "base/isa.hpp"
#include "base/limits.hpp"
#include "base/scattered_source.hpp"
#include "base/stop.hpp"
#include "cpu/comparer.hpp"
#include "gpu/comparer.hpp"
#include "gpu/offsets.hpp"
#include "gpu/runtime.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::compare {
namespace {

void check_count(u64 strings) {
  if (strings > kMaxStrings) fail(ErrorKind::request, "a list has more than the limit of {} strings", kMaxStrings);
}

}  // namespace

Engine checked_engine(const CompareOptions& options) {
  check_threads(options.resources.threads);
  static constexpr std::array<std::string_view, 7> kNames{"auto",  "diagonals", "band",  "table",
                                                          "dense", "pairs",     "pieces"};
  const auto* const found = std::ranges::find(kNames, options.overrides.engine);
  if (found == kNames.end())
    fail(ErrorKind::request, "there is no engine {} for comparing; choose one of {}", quote(options.overrides.engine),
         fmt::join(kNames, ", "));
  return static_cast<Engine>(found - kNames.begin());
}

void check_hamming(const Segment& left, const Segment& right) {
  if (left.size == right.size) return;
  fail(ErrorKind::request, "hamming needs equal lengths, but left string {} has {} symbols and right string {} has {}",
       left.index + 1, left.size, right.index + 1, right.size);
}

Comparison::Comparison(const Strings& left, const Strings* right, const CompareOptions& given, MatrixMemory matrix)
    : options(given),
      engine(checked_engine(given)),
      threads(threads_for(given.resources.threads)),
      budget(given.resources.max_memory),
      choice_(given.resources),
      is_self_(right == nullptr) {
  if (choice_.is_automatic) decision_ = gpu::kNoneStarted;
  if (matrix.is_on_gpu && matrix.size > 0) stay_on_holder(matrix.costs, matrix.size * sizeof(u32));
  std::array<Fetched, 2> fetched;
  coded_ = code_lists({on_host(left, fetched[0]), is_self_ ? Column{} : on_host(*right, fetched[1])}, options, threads);
  cpu_ = cpu::make_comparer(codes(), threads);
  for (const int ordinal : choice_.ordinals) start(ordinal);
  if (!explains()) return;
  constexpr std::array kAlphabets{"bytes", "utf8", "dna"};
  explain(formatted("alphabet: {}{}; {} different symbols, in {} bits each",
                    kAlphabets.at(static_cast<std::size_t>(options.alphabet)),
                    options.ignore_case ? ", ignoring case" : "", coded_.different, codes().planes));
  explain(formatted("threads: up to {}, with {}", threads, name_of(active_isa())));
  explain(choice_.explain(gpus_.empty() ? "" : gpus_.front().device->description()));
}

gpu::Device& Comparison::stay_on_holder(const void* bytes, std::size_t size) {
  const int ordinal = choice_.ordinal_holding(bytes, size);
  if (std::exchange(is_resident_, true) && choice_.ordinals.front() != ordinal)
    fail(ErrorKind::request, "the lists and the matrix are on different GPUs");
  choice_.is_automatic = false;
  choice_.ordinals = {ordinal};
  decision_.clear();
  return gpu::Runtime::instance().device(ordinal);
}

Column Comparison::on_host(const Strings& strings, Fetched& fetched) {
  if (const auto* column = std::get_if<Column>(&strings)) {
    check_count(subtract_to_zero(column->offsets.size(), 1));
    check_offsets(column->offsets, column->bytes.size());
    return *column;
  }
  const auto* text = std::get_if<DeviceText>(&strings);
  text != nullptr ? fetch(*text, fetched) : gather(std::get<Scattered>(strings), fetched);
  check_offsets(fetched.offsets, fetched.bytes.size());
  return {{fetched.bytes.data(), fetched.bytes.size()}, fetched.offsets};
}

void Comparison::fetch(const DeviceText& text, Fetched& fetched) {
  check_count(text.records);
  budget.require(text.size, "comparing these strings");
  fetched.offsets = gpu::fetch_offsets(text, choice_, budget);
  if (text.size == 0) return;
  gpu::Device& device = stay_on_holder(text.bytes, text.size);
  device.wait_for(text.stream);
  fetched.bytes.resize(text.size);
  device.read(fetched.bytes.data(), text.bytes, text.size);
}

void Comparison::gather(const Scattered& strings, Fetched& fetched) const {
  check_count(strings.count);
  const ScatteredIndex index(strings, threads);
  budget.require(index.bytes() + (strings.count * sizeof(std::int64_t)), "comparing these strings");
  fetched.bytes.resize(index.bytes());
  fetched.offsets.resize(strings.count + 1);
  index.copy_to(fetched.bytes.data(), fetched.offsets.data(), threads);
}

void Comparison::start(int ordinal) {
  gpu::Device& device = gpu::Runtime::instance().device(ordinal);
  gpus_.push_back({&device, gpu::make_comparer(codes(), device)});
}

void Comparison::give_up(std::string_view why) {
  has_given_up_ = true;
  gpus_.clear();
  decision_ = gpu::given_up_because(why);
}

double Comparison::seconds_for(Estimate estimate, bool on_gpu) const {
  constexpr double kWidestVector = 512;
  if (on_gpu) return (estimate.gpu_seconds / slots(true)) + (tuning::kLeastGpuNanoseconds / 1e9);
  return estimate.core_seconds * kWidestVector / static_cast<double>(cpu::tables_at_once() * threads);
}

double Comparison::least_seconds_for(Estimate estimate) const {
  if (!choice_.is_automatic) return seconds_for(estimate, !gpus_.empty());
  // Whether there is a GPU is not known before its start, so a long job counts on neither it nor its absence.
  const double on_cpu = seconds_for(estimate, false);
  return std::min(on_cpu, std::sqrt(on_cpu * (seconds_for(estimate, true) + tuning::kGpuStartSeconds)));
}

bool Comparison::prefers_gpu(Estimate estimate) {
  if (!choice_.is_automatic) return !gpus_.empty();
  const double saving = seconds_for(estimate, false) - seconds_for(estimate, true);
  if (saving <= 0 || has_given_up_) return false;
  if (gpus_.empty() && (saved_ += saving) > tuning::kGpuStartSeconds) {
    try {
      start(0);
      decision_ = gpu::started_to_save(saved_);
    } catch (const Error& error) {
      give_up(error.what());
    }
  }
  return !gpus_.empty();
}

void Comparison::run(bool on_gpu, u64 symbols, const std::function<void(Comparer&)>& work, unsigned slot) {
  stop_if_asked();
  on_gpu = on_gpu && !gpus_.empty();
  const double began = now();
  try {
    work(on_gpu ? *gpus_[slot].comparer : *cpu_);
  } catch (const Error& error) {
    if (!on_gpu || !choice_.is_automatic || error.kind() != ErrorKind::device) throw;
    give_up(error.what());
    return run(false, symbols, work);
  }
  if (!explains()) return;
  const std::string name = on_gpu ? formatted("cuda:{}", gpus_[slot].device->ordinal()) : "cpu";
  const std::lock_guard lock(mutex_);
  Usage::Device& device = usage_[name];
  device.name = name;
  device.bytes += symbols << codes().shift();
  device.seconds += now() - began;
}

void Comparison::copy_to_gpu(void* target, std::span<const u32> costs) const {
  const gpu::Context& context = gpus_.front().device->context();
  const gpu::Current current(context);
  gpu::Stream stream(context);
  stream.upload(target, costs.data(), costs.size_bytes());
  stream.wait();
}

void Comparison::explain(const std::string& line) {
  constexpr std::size_t kMostLines = 30;
  const std::lock_guard lock(mutex_);
  if (lines_.size() < kMostLines && std::ranges::count(lines_, line) == 0) lines_.push_back(line);
}

void Comparison::report_progress(u64 done) const {
  if (options.progress) options.progress(done, left().size());
}

void Comparison::finish() const {
  if (!explains()) return;
  CompareReport& report = *options.report = {};
  for (const std::string& line : lines_) report.explanation.append(line) += '\n';
  for (const auto& [name, device] : usage_) report.usage.devices.push_back(device);
  report.usage.gpu_decision = decision_;
}

}  // namespace warpmatch::compare
