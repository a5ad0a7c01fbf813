#include "search/query.hpp"

#include "base/formatted.hpp"
#include "base/isa.hpp"

namespace warpmatch {

PreparedQuery::PreparedQuery(PatternList given, const SearchOptions& options, ShortPatterns short_patterns)
    : patterns(std::move(given)), plan(patterns, options, short_patterns), sizes(plan), gpus(plan) {
  active_isa();  // A wrong $WARPMATCH_ISA is an error of the request, not of some later search.
}

void PreparedQuery::run(const SearchJob& job) {
  Pipeline pipeline(job);
  const std::exception_ptr error = pipeline.run();
  const std::lock_guard lock(mutex_);
  for (const auto& [ordinal, work] : pipeline.tally()) {
    Usage::Device& device = usage_[ordinal];
    if (device.name.empty()) device.name = ordinal == kCpuOrdinal ? "cpu" : formatted("cuda:{}", ordinal);
    device.bytes += work.bytes;
    device.bytes_too_repetitive += work.given_way;
    device.seconds += work.ended - work.began;
  }
  if (error) std::rethrow_exception(error);
}

std::string PreparedQuery::explain() const {
  std::string text = warpmatch::explain(plan);
  const gpu::Program* program = gpus.program_for(0);
  text += formatted("threads: up to {}, with {}\n", sizes.workers(plan, Detail::count), name_of(active_isa()));
  text += formatted("chunks: {} bytes on the CPU, {} on a GPU\n", sizes.cpu_chunk, sizes.gpu_chunk);
  return text + gpus.choice().explain(program != nullptr ? program->device().description() : "") + '\n';
}

Usage PreparedQuery::usage() const {
  Usage usage{.devices = {}, .gpu_decision = gpus.decision()};
  const std::lock_guard lock(mutex_);
  for (const auto& [ordinal, device] : usage_) usage.devices.push_back(device);
  return usage;
}

}  // namespace warpmatch
