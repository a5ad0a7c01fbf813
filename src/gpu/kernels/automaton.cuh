// The automaton of core/automaton.hpp. A thread owns the ends of one stretch, and starts a longest pattern before it.
//
// Long patterns leave few stretches. Those are spread thinly over the warps, since a lane that cannot leap holds up the
// rest.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

WM_INLINE void automaton(const AutomatonJob& job) {
  const Range range = job.scan.range;
  Reporter reporter(job.scan);
  const u32 index = (thread_index() / kWarpSize * job.lanes) + lane_index();
  const u64 skew = reinterpret_cast<u64>(job.scan.text + range.from) % kLeapBytes;
  const u64 past = range.from + ((index + u64{1}) * job.stretch) - skew;
  const u64 from = index == 0 ? range.from : past - job.stretch;
  if (lane_index() < job.lanes && from < range.to) {
    const Range owned{static_cast<u32>(from), static_cast<u32>(min(past, u64{range.to}))};
    // Starting earlier finds nothing that it should not, and at a whole block spares single loads.
    const u32 lead = (job.longest + kLeapBytes - 1) / kLeapBytes * kLeapBytes;
    run_automaton(job.automaton, job.scan.text, owned.from > lead ? owned.from - lead : 0, owned, reporter);
  }
  if (thread_index() == 0) atomicAdd(&job.scan.totals->given_way, u64{job.given_way});
  reporter.finish();
}

}  // namespace warpmatch::gpu
