// The kernels that a group runs, in the shapes that fit it.
#pragma once

#include <vector>

#include "gpu/device.hpp"
#include "plan/plan.hpp"

namespace warpmatch::gpu {

// In the order of their launch.
std::vector<KernelSpec> kernels_for(const Group& group, const Properties& properties);
KernelSpec automaton_kernel(const Properties& properties);
KernelSpec gather_kernel(const Properties& properties);
KernelSpec unpack_kernel(const Properties& properties);

struct FilterShape {
  KeyShape keys;
  bool is_shared;  // Else it stays in global memory.
};

FilterShape filter_shape(const SetTable& table, const Properties& properties);
// For the queues of a block's warps.
std::size_t queue_words(unsigned threads);
u32 variants_per_thread(const MyersTable& table);
u32 register_words(const MyersTable& table);

}  // namespace warpmatch::gpu
