// The automaton of core/automaton.hpp. A thread owns the ends of one stretch, and starts a longest pattern before it.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

WM_INLINE void automaton(const AutomatonJob& job) {
  const Range range = job.scan.range;
  Reporter reporter(job.scan);
  if (const u64 nominal = range.from + (u64{thread_index()} * job.stretch); nominal < range.to) {
    const auto from = static_cast<u32>(nominal);
    const u32 start = from >= job.longest ? from + 1 - job.longest : 0;
    run_automaton(job.automaton, job.scan.text, start, {from, from + min(job.stretch, range.to - from)}, reporter);
  }
  if (thread_index() == 0) atomicAdd(&job.scan.totals->given_way, u64{job.given_way});
  reporter.finish();
}

}  // namespace warpmatch::gpu
