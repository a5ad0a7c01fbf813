#include "gpu/shapes.hpp"

#include <algorithm>
#include <bit>

#include "base/formatted.hpp"
#include "gpu/kernels/jobs.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::gpu {
namespace {

constexpr unsigned kBlockThreads = 256;
constexpr unsigned kFilterBlockThreads = 1024;  // They share one copy of the filter.

unsigned block_threads(const Properties& properties) { return std::min(kBlockThreads, properties.threads_per_block); }

KernelSpec spec_for(const LiteralTable& table, const Properties& properties) {
  // Only a full processor keeps enough loads in flight.
  const unsigned threads = block_threads(properties);
  return {"literal", "LiteralJob", formatted("{}", table.key_mask.low != ~0U), threads,
          properties.threads_per_processor / threads};
}

KernelSpec spec_for(const KeyTable& table, const Properties& properties) {
  return {"literal_set", "LiteralSetJob",
          formatted("{}, {}", std::max(std::bit_ceil(table.key_length), 4U), table.mask.low != ~0U),
          std::min(kFilterBlockThreads, properties.threads_per_block)};
}

KernelSpec spec_for(const MyersTable& table, const Properties& properties) {
  const bool is_short = table.words == 1;
  return {is_short ? "myers_short" : "myers_long", "MyersJob",
          std::to_string(is_short ? variants_per_thread(table) : register_words(table)), block_threads(properties),
          is_short ? properties.threads_per_processor / block_threads(properties) / 2 : 1};
}

KernelSpec spec_for(const NfaTable& table, const Properties& properties) {
  return {"nfa", "NfaJob", formatted("{}, {}", table.max_errors, !table.hamming), block_threads(properties)};
}

std::vector<KernelSpec> specs_for(const auto& table, const Properties& properties) {
  return {spec_for(table, properties)};
}

std::vector<KernelSpec> specs_for(const SeedTable& table, const Properties& properties) {
  const SeedShape& shape = table.choice.shape;
  const unsigned threads = block_threads(properties);
  const u32 lanes = shape.has_gaps ? std::bit_ceil(std::min(table.scan.words, kWarpSize)) : 1;
  return {{"seeds", "SeedJob", formatted("{}, {}, {}, {}", shape.planes, shape.stride, shape.budget(), shape.has_gaps),
           threads, properties.threads_per_processor / threads * 3 / 4},
          {"confirm", "SeedJob", std::to_string(lanes), threads},
          spec_for(table.scan, properties)};
}

}  // namespace

u32 variants_per_thread(const MyersTable& table) {
  return static_cast<u32>(std::min<std::size_t>(std::bit_ceil(table.members.size()), 4));
}

u32 register_words(const MyersTable& table) {
  return std::min(busy_words(table.words, table.max_errors), tuning::kMaxRegisterWords);
}

std::vector<KernelSpec> kernels_for(const Group& group, const Properties& properties) {
  return std::visit([&](const auto& table) { return specs_for(table, properties); }, group);
}

KernelSpec gather_kernel(const Properties& properties) {
  return {"gather", "GatherJob", "", block_threads(properties)};
}

KernelSpec unpack_kernel(const Properties& properties) {
  return {"unpack", "UnpackJob", "", block_threads(properties)};
}

}  // namespace warpmatch::gpu
