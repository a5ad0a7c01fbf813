// Distances and joins on a GPU.
#pragma once

#include <memory>

#include "gpu/device.hpp"
#include "plan/comparer.hpp"

namespace warpmatch::gpu {

// It copies the codes to the GPU when it first needs them.
std::unique_ptr<Comparer> make_comparer(const Codes& codes, Device& device);

KernelSpec tables_kernel(const Codes& codes, const Properties& properties);
KernelSpec diagonals_kernel(const Properties& properties);
KernelSpec strips_kernel(const Codes& codes, const Properties& properties);
KernelSpec cross_kernel(const Codes& codes, bool is_tall, const Properties& properties);

}  // namespace warpmatch::gpu
