#include "gpu/shapes.hpp"

#include <algorithm>
#include <bit>

#include "base/formatted.hpp"
#include "gpu/kernels/jobs.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::gpu {
namespace {

constexpr unsigned kBlockThreads = 256;
constexpr unsigned kFilterBlockThreads = 1024;   // They share one copy of the filter.
constexpr unsigned kAutomatonBlockThreads = 64;  // Long patterns leave few threads, to spread over all processors.

unsigned block_threads(const Properties& properties) { return std::min(kBlockThreads, properties.threads_per_block); }

unsigned filter_threads(const Properties& properties) {
  return std::min(kFilterBlockThreads, properties.threads_per_block);
}

KernelSpec spec_for(const SetTable& table, const Properties& properties) {
  const auto [shape, is_shared] = filter_shape(table, properties);
  const Folding folding = table.variants.folding();
  const u32 key_bytes = folding == Folding::bases ? kMaxFoldedKeyLength : shape.length > 4 ? kMaxKeyLength : 4;
  return {"literal_set", "LiteralSetJob",
          formatted("{}, {}, {}, {}", key_bytes, shape.stride, static_cast<int>(folding), is_shared),
          filter_threads(properties)};
}

KernelSpec spec_for(const AutomatonTable& /*table*/, const Properties& properties) {
  return automaton_kernel(properties);
}

KernelSpec spec_for(const TextbookTable& table, const Properties& properties) {
  return {"textbook", "TextbookJob", std::to_string(static_cast<int>(table.method)), block_threads(properties)};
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

// For the passes that are full, and for the last.
std::vector<KernelSpec> specs_for(const LiteralTable& table, const Properties& properties) {
  constexpr std::size_t kFull = LiteralJob::kMostLiterals;
  const bool is_masked =
      std::ranges::any_of(table.entries, [](const auto& entry) { return entry.literal.key_mask.low != ~0U; });
  const unsigned threads = block_threads(properties);
  // Only a full processor keeps enough loads in flight.
  const auto spec = [&](std::size_t count) {
    return KernelSpec{"literal", "LiteralJob", formatted("{}, {}", count, is_masked), threads,
                      properties.threads_per_processor / threads};
  };
  const std::size_t count = table.entries.size();
  return count <= kFull ? std::vector{spec(count)} : std::vector{spec(kFull), spec(((count - 1) % kFull) + 1)};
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

std::size_t queue_words(unsigned threads) {
  return std::size_t{threads} / kWarpSize * LiteralSetJob::kQueueWordsPerWarp;
}

FilterShape filter_shape(const SetTable& table, const Properties& properties) {
  const std::size_t members = table.members.size();
  const std::size_t room = (properties.shared_bytes_per_block / sizeof(u32)) - queue_words(filter_threads(properties));
  const std::size_t whole_power = std::bit_floor(room);
  const bool is_shared = members <= whole_power * tuning::kMostKeysPerSharedWord;
  KeyShape keys =
      choose_key_shape(table.variants, members, table.shortest, is_shared ? whole_power : tuning::kMostFilterWords);
  if (is_shared && keys.words == whole_power) {
    const std::size_t left = properties.shared_bytes_per_block / sizeof(u32) / tuning::kSharedPerCacheByte;
    keys.words = (std::max(room, whole_power + left) - left) / 4 * 4;  // It is copied four words at a time.
  }
  return {keys, is_shared};
}

u32 variants_per_thread(const MyersTable& table) {
  return static_cast<u32>(std::min<std::size_t>(std::bit_ceil(table.members.size()), 4));
}

u32 register_words(const MyersTable& table) {
  return std::min(busy_words(table.words, table.max_errors), tuning::kMaxRegisterWords);
}

std::vector<KernelSpec> kernels_for(const Group& group, const Properties& properties) {
  return std::visit([&](const auto& table) { return specs_for(table, properties); }, group);
}

KernelSpec automaton_kernel(const Properties& properties) {
  return {"automaton", "AutomatonJob", "", std::min(kAutomatonBlockThreads, properties.threads_per_block)};
}

KernelSpec gather_kernel(const Properties& properties) {
  return {"gather", "GatherJob", "", block_threads(properties)};
}

KernelSpec unpack_kernel(const Properties& properties) {
  return {"unpack", "UnpackJob", "", block_threads(properties)};
}

}  // namespace warpmatch::gpu
