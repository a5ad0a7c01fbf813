#include "gpu/engines.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <tuple>

#include "gpu/seed_triples.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::gpu {

Program::Program(const Plan& plan, Device& device)
    : device_(device),
      workshop_{plan.budget, plan.bytes_claimed(), plan.options.resources.threads, nullptr},
      packing_(Packing::of(plan.variants)) {
  if (plan.gpu_groups.empty()) return;
  const Current current(device.context());
  Stream stream(device.context());
  patterns_ = plan.variants.view();
  const bool spells_symbols = patterns_.spellings == patterns_.symbols;
  patterns_.symbols = upload(plan.variants.symbols(), stream);
  patterns_.offsets = upload(plan.variants.offsets(), stream);
  patterns_.codes = upload(plan.variants.codes(), stream);
  patterns_.spellings = spells_symbols ? patterns_.symbols : upload(plan.variants.spellings(), stream);
  for (const auto& group : plan.gpu_groups) {
    std::vector<Kernel> kernels;
    const std::vector<KernelSpec> specs = kernels_for(*group, device.properties());
    for (FunctionHandle function : device.functions(specs))
      kernels.push_back({function, specs[kernels.size()].threads});
    launchers_.push_back(std::visit([&](const auto& table) { return prepare(table, kernels, stream); }, *group));
  }
}

void Program::launch(Scan scan, Lane& lane) const {
  scan.patterns = patterns_;
  for (const Launcher& launcher : launchers_) launcher(scan, lane);
}

const void* Program::upload_bytes(std::span<const std::byte> bytes, Stream& stream) {
  if (bytes.empty()) return nullptr;
  std::unique_lock lock(tables_mutex_);
  Memory& memory = tables_.emplace_back(device_.context(), Memory::Place::device);
  lock.unlock();
  stream.upload(memory.reserve(bytes.size()), bytes.data(), bytes.size());
  stream.wait();
  return memory.data();
}

MyersView Program::upload(const MyersTable& table, Stream& stream) {
  MyersView view = table.view();
  view.masks = upload<u32>(table.masks, stream);
  view.class_of = upload<u8>(table.class_of, stream);
  view.variants = upload<u32>(table.members, stream);
  return view;
}

Program::Launcher Program::prepare(const MyersTable& table, Kernels kernels, Stream& stream) {
  return [launcher = prepare_scan(table, upload(table, stream), kernels[0])](const Scan& scan, Lane& lane) {
    launcher(scan, lane, nullptr);
  };
}

Program::GatedLauncher Program::prepare_scan(const MyersTable& table, MyersView view, Kernel kernel) const {
  const bool is_short = table.words == 1;
  const u32 passes = is_short ? divide_up(view.count, variants_per_thread(table)) : view.count;
  kernel.shared_bytes = 256 * sizeof(u32) * (is_short ? variants_per_thread(table) : register_words(table) | 1);
  const u64 block_scratch = u64{table.words - register_words(table)} * kernel.threads * sizeof(Deltas);
  const u64 wanted_threads = u64{device_.properties().processors} * tuning::kMyersThreadsPerProcessor;
  const u64 most_blocks =
      block_scratch > 0 ? tuning::kMyersScratchBytes / block_scratch : 8 * wanted_threads / kernel.threads;

  return [=](const Scan& scan, Lane& lane, const u32* gate) {
    const u32 length = scan.range.to - scan.range.from + MyersJob::kStride;  // Stretches begin at an aligned offset.
    const u64 fair_share = std::min<u64>(u64{length} * passes / wanted_threads, divide_up(length, kernel.threads));
    const auto stretch = static_cast<u32>(
        round_up(std::max(fair_share, u64{tuning::kMyersStretchPerWarmUp} * view.warm_up), MyersJob::kStride));
    const auto tiles = static_cast<u32>(divide_up(u64{length}, u64{stretch} * kernel.threads));
    const unsigned blocks = blocks_for(u64{tiles} * passes, 1, most_blocks);
    if (blocks * block_scratch > lane.scratch.size()) lane.stream.wait();  // Another group may be using it.
    MyersJob job{scan, view, stretch, tiles, reinterpret_cast<Deltas*>(lane.scratch.reserve(blocks * block_scratch)),
                 gate};
    lane.stream.launch(kernel, blocks, &job);
  };
}

Program::Launcher Program::prepare(const NfaTable& table, Kernels kernels, Stream& stream) {
  NfaView view = table.view();
  view.sets_of_byte = upload<u8>(table.sets_of_byte, stream);
  view.rows = upload<u8>(table.rows, stream);
  view.offsets = upload<u32>(table.offsets, stream);
  view.variants = upload<u32>(table.members, stream);

  Kernel kernel = kernels[0];
  const u32 owned = (NfaJob::kWords * 32) - (table.hamming ? 0 : 2 * table.max_errors);
  const auto bitmap_words = [&] { return (((kernel.threads * owned) + table.longest) / 32) + NfaJob::kWords + 3; };
  const auto shared_bytes = [&] {
    return table.sets_of_byte.size() + (std::size_t{table.sets} * bitmap_words() * sizeof(u32));
  };
  const std::size_t most_shared =
      std::min<std::size_t>(device_.properties().shared_bytes_per_block, tuning::kNfaSharedBytes);
  while (kernel.threads > kWarpSize && shared_bytes() > most_shared) kernel.threads /= 2;
  kernel.shared_bytes = static_cast<unsigned>(shared_bytes());
  const u64 wanted_blocks =
      u64{device_.properties().processors} * device_.properties().threads_per_processor / kernel.threads;

  return [=, words = bitmap_words()](const Scan& scan, Lane& lane) {
    const u32 tiles = divide_up(scan.range.to - scan.range.from, kernel.threads * owned);
    NfaJob job{scan, view, words, tiles, blocks_for(wanted_blocks, tiles, view.count)};
    lane.stream.launch(kernel, tiles * job.shares, &job);
  };
}

// Three kernels follow each other: the seeds, then either the confirmation of their suspects or the scan.
Program::Launcher Program::prepare(const SeedTable& table, Kernels kernels, Stream& stream) {
  SeedJob common{};
  common.table = table.view();
  if (SeedTriples::suit(table, workshop_)) {
    const SeedTriples triples(table, workshop_);
    common.table.present = common.table.ranks = nullptr;
    common.triples = upload<u64>(triples.cells, stream);
    common.ranked = upload<u64>(triples.ranked, stream);
  } else {
    common.table.present = upload(table.index.present(), stream);
    common.table.ranks = upload(table.index.ranks(), stream);
  }
  common.table.buckets = upload(table.index.buckets(), stream);
  common.table.entries = upload<u32>(table.index.entries(), stream);
  common.table.rows = upload<SeedRows>(table.rows, stream);
  common.table.reaches = upload<u32>(table.reaches, stream);
  common.myers = upload(table.scan, stream);
  // Half of a scan's cost is allowed everywhere, and as much again where candidates crowd.
  const double break_even = std::min(table.choice.gpu_break_even / 2, double{~0U});
  common.break_even = static_cast<u32>(break_even);

  Kernel seeds = kernels[0];
  seeds.shared_bytes = seeds.threads / kWarpSize * SeedJob::kSharedWords * u32{sizeof(u32)};
  const u64 most_blocks =
      u64{device_.properties().processors} * device_.properties().threads_per_processor / seeds.threads;
  const GatedLauncher scan_instead = prepare_scan(table.scan, common.myers, kernels[2]);

  return [=, &table, confirm = kernels[1]](const Scan& scan, Lane& lane) {
    const u32 length = scan.range.to - scan.range.from;
    const u64 claims = std::bit_ceil(2 * u64{scan.capacity});
    const std::size_t cleared = sizeof(SeedState) + (claims * sizeof(u64));
    char* memory = lane.suspects.reserve(cleared + (scan.capacity * sizeof(u64)));
    SeedJob job = common;
    job.scan = scan;
    std::tie(job.first_key, job.last_key) = table.key_positions(scan.range);
    job.most_excess = static_cast<u64>(break_even * length);
    job.state = reinterpret_cast<SeedState*>(memory);
    job.claims = reinterpret_cast<u64*>(memory + sizeof(SeedState));
    job.claim_shift = 64 - static_cast<u32>(std::countr_zero(claims));
    job.suspects = job.claims + claims;
    lane.stream.clear(memory, cleared);
    const auto keys = static_cast<u64>(job.last_key - job.first_key) + kBlockBytes;
    lane.stream.launch(seeds, blocks_for(keys, u64{seeds.threads} * SeedJob::kTileWords, ~0U), &job);
    lane.stream.launch(confirm, blocks_for(length, tuning::kEndsPerConfirmingBlock, most_blocks), &job);
    scan_instead(scan, lane, reinterpret_cast<const u32*>(memory + offsetof(SeedState, has_lost)));
  };
}

}  // namespace warpmatch::gpu
