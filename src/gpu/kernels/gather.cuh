// Packs parts of a text together, so that one copy brings the host the bytes around the hits. A warp takes a part.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

WM_INLINE void gather(const GatherJob& job) {
  for (u32 index = thread_index() / kWarpSize; index < job.count; index += thread_count() / kWarpSize) {
    const GatherJob::Part part = job.parts[index];
    for (u32 i = lane_index(); i < part.size; i += kWarpSize) job.out[part.target + i] = job.text[part.source + i];
  }
}

}  // namespace warpmatch::gpu
