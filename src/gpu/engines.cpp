#include "gpu/engines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "plan/tuning.hpp"

namespace warpmatch::gpu {
namespace {

constexpr unsigned kBlockThreads = 256;
constexpr unsigned kFilterBlockThreads = 1024;  // They share one copy of the filter.

unsigned block_threads(const Properties& properties) { return std::min(kBlockThreads, properties.threads_per_block); }

u32 variants_per_thread(const MyersTable& table) {
  return static_cast<u32>(std::min<std::size_t>(std::bit_ceil(table.members.size()), 4));
}

u32 register_words(const MyersTable& table) {
  return std::min(busy_words(table.words, table.max_errors), tuning::kMaxRegisterWords);
}

KernelSpec spec_for(const LiteralTable& table, const Properties& properties) {
  // Only a full processor keeps enough loads in flight.
  const unsigned threads = block_threads(properties);
  return {"literal", "LiteralJob", fmt::format("{}", table.key_mask.low != ~0U), threads,
          properties.threads_per_processor / threads};
}

KernelSpec spec_for(const KeyTable& table, const Properties& properties) {
  return {"literal_set", "LiteralSetJob",
          fmt::format("{}, {}", std::max(std::bit_ceil(table.key_length), 4U), table.mask.low != ~0U),
          std::min(kFilterBlockThreads, properties.threads_per_block)};
}

KernelSpec spec_for(const MyersTable& table, const Properties& properties) {
  const bool is_short = table.words == 1;
  return {is_short ? "myers_short" : "myers_long", "MyersJob",
          std::to_string(is_short ? variants_per_thread(table) : register_words(table)), block_threads(properties),
          is_short ? properties.threads_per_processor / block_threads(properties) / 2 : 1};
}

unsigned blocks_for(u64 items, u64 items_per_block, u64 most) {
  return static_cast<unsigned>(std::clamp<u64>(divide_up(items, items_per_block), 1, std::max<u64>(most, 1)));
}

}  // namespace

KernelSpec kernel_for(const Group& group, const Properties& properties) {
  return std::visit([&](const auto& table) { return spec_for(table, properties); }, group);
}

KernelSpec gather_kernel(const Properties& properties) {
  return {"gather", "GatherJob", "", block_threads(properties)};
}

KernelSpec unpack_kernel(const Properties& properties) {
  return {"unpack", "UnpackJob", "", block_threads(properties)};
}

Program::Program(const Plan& plan, Device& device) : device_(device), packing_(Packing::of(plan.variants)) {
  if (plan.groups.empty()) return;
  const Current current(device.context());
  Stream stream(device.context());
  patterns_ = {upload(plan.variants.symbols(), stream), upload(plan.variants.offsets(), stream),
               upload(plan.variants.codes(), stream), plan.variants.view().symbols_are_sets};
  for (const Group& group : plan.groups) {
    const KernelSpec spec = kernel_for(group, device.properties());
    const Kernel kernel{device.function(spec), spec.threads};
    launchers_.push_back(std::visit([&](const auto& table) { return prepare(table, kernel, stream); }, group));
  }
}

void Program::launch(Scan scan, Lane& lane) const {
  scan.patterns = patterns_;
  for (const Launcher& launcher : launchers_) launcher(scan, lane);
}

template <class T>
const T* Program::upload(std::span<const T> values, Stream& stream) {
  char* target = tables_.emplace_back(device_.context(), Memory::Place::device).reserve(values.size_bytes());
  stream.upload(target, values.data(), values.size_bytes());
  stream.wait();
  return reinterpret_cast<const T*>(target);
}

Program::Launcher Program::prepare(const LiteralTable& table, Kernel kernel, Stream& /*stream*/) {
  return [&table, kernel](const Scan& scan, Lane& lane) {
    LiteralJob job{.scan = scan,
                   .first_key = subtract_to_zero(scan.range.from + 1, table.key_reach),
                   .last_key = subtract_to_zero(scan.range.to + 1, table.key_reach),
                   .variant = table.variant,
                   .key = table.key,
                   .mask = table.key_mask,
                   .reach = table.key_reach,
                   .key_decides = table.key_decides ? 1U : 0U};
    const u32 length = job.last_key - job.first_key + kBlockBytes;  // Blocks begin at an aligned offset.
    lane.stream.launch(kernel, divide_up(length, kernel.threads * kBlockBytes), &job);
  };
}

Program::Launcher Program::prepare(const KeyTable& table, Kernel kernel, Stream& stream) {
  const Properties& properties = device_.properties();
  const std::size_t queue_bytes = std::size_t{kernel.threads} / kWarpSize * LiteralSetJob::kQueuePerWarp * sizeof(u32);
  KeyFilterView view = table.view();
  std::vector<u32> filter = table.filter;
  for (; (filter.size() * sizeof(u32)) + queue_bytes > properties.shared_bytes_per_block; ++view.filter_shift) {
    for (std::size_t i = 0; i < filter.size() / 2; ++i) filter[i] = filter[2 * i] | filter[(2 * i) + 1];
    filter.resize(filter.size() / 2);
  }
  view.filter = upload<u32>(filter, stream);
  view.buckets = upload<u32>(table.buckets, stream);
  view.entries = upload<KeyEntry>(table.entries, stream);
  kernel.shared_bytes = static_cast<unsigned>((filter.size() * sizeof(u32)) + queue_bytes);
  const unsigned most_blocks = properties.processors * std::max(properties.threads_per_processor / kernel.threads, 1U);
  return [&table, view, kernel, most_blocks](const Scan& scan, Lane& lane) {
    const auto [first_key, last_key] = table.key_positions(scan.range);
    LiteralSetJob job{scan, first_key, last_key, view};
    lane.stream.launch(kernel, blocks_for(last_key - first_key, tuning::kKeyFilterBytesPerBlock, most_blocks), &job);
  };
}

Program::Launcher Program::prepare(const MyersTable& table, Kernel kernel, Stream& stream) {
  MyersView view = table.view();
  view.masks = upload<u32>(table.masks, stream);
  view.class_of = upload<u8>(table.class_of, stream);
  view.variants = upload<u32>(table.members, stream);
  const bool is_short = table.words == 1;
  const u32 passes = is_short ? divide_up(view.count, variants_per_thread(table)) : view.count;
  kernel.shared_bytes = 256 * sizeof(u32) * (is_short ? variants_per_thread(table) : register_words(table) | 1);
  const u64 block_scratch = u64{table.words - register_words(table)} * kernel.threads * sizeof(Deltas);
  const u64 wanted_threads = u64{device_.properties().processors} * tuning::kMyersThreadsPerProcessor;
  const u64 most_blocks =
      block_scratch > 0 ? tuning::kMyersScratchBytes / block_scratch : 8 * wanted_threads / kernel.threads;

  return [=](const Scan& scan, Lane& lane) {
    const u32 length = scan.range.to - scan.range.from + MyersJob::kStride;  // Stretches begin at an aligned offset.
    const u64 fair_share = std::min<u64>(u64{length} * passes / wanted_threads, divide_up(length, kernel.threads));
    const auto stretch = static_cast<u32>(
        round_up(std::max(fair_share, u64{tuning::kMyersStretchPerWarmUp} * view.warm_up), MyersJob::kStride));
    const auto tiles = static_cast<u32>(divide_up(u64{length}, u64{stretch} * kernel.threads));
    const unsigned blocks = blocks_for(u64{tiles} * passes, 1, most_blocks);
    if (blocks * block_scratch > lane.scratch.size()) lane.stream.wait();  // Another group may be using it.
    MyersJob job{scan, view, stretch, tiles, reinterpret_cast<Deltas*>(lane.scratch.reserve(blocks * block_scratch))};
    lane.stream.launch(kernel, blocks, &job);
  };
}

}  // namespace warpmatch::gpu
