#include "search/sizes.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

std::size_t chunk_size(const Plan& plan, double speed, std::size_t most, std::size_t least = tuning::kLeastChunk) {
  if (const std::size_t forced = plan.options.overrides.chunk_size; forced != 0)
    return std::min(forced, kMaxForcedChunk);
  const double in_time = tuning::kChunkNanoseconds * speed / std::max(plan.nanoseconds_per_byte, tuning::kLiteralCost);
  const auto size = static_cast<std::size_t>(std::min(in_time, static_cast<double>(most)));
  return std::max({size, least, tuning::kChunkPerLead * std::max(plan.margins().lead, plan.margins().trail)});
}

std::size_t most_resident(const Plan& plan) {
  if (plan.options.max_errors == 0) return tuning::kResidentChunk;
  return std::min(tuning::kResidentChunk, tuning::kResidentChunkWork / std::max<std::size_t>(plan.variants.count(), 1));
}

// Halves a size that the user has not chosen. False if it cannot.
bool shrink(std::size_t& size, std::size_t least, std::size_t forced = 0) {
  if (forced != 0 || size / 2 < least) return false;
  size /= 2;
  return true;
}

}  // namespace

Sizes::Sizes(const Plan& plan)
    : cpu_chunk(chunk_size(plan, 1, tuning::kCpuChunk)),
      gpu_chunk(chunk_size(plan, tuning::kGpuWorkFactor, tuning::kGpuChunk)),
      resident_chunk(chunk_size(plan, tuning::kResidentWorkFactor, most_resident(plan), tuning::kLeastResidentChunk)),
      resident_count_chunk(chunk_size(plan, tuning::kGpuWorkFactor, tuning::kResidentCountChunk)),
      hit_buffer(plan.options.overrides.hit_buffer != 0
                     ? std::min(plan.options.overrides.hit_buffer, kMaxEnds)
                     : std::max(tuning::kHitBuffer, plan.variants.longest() / tuning::kRescannedPerEnd)),
      parcel(tuning::kParcelBytes) {
  const Overrides& forced = plan.options.overrides;
  const std::size_t least_chunk = std::max(tuning::kLeastChunk, plan.margins().lead);
  for (bool shrunk = true; shrunk && !plan.budget.allows(plan.bytes_claimed() + bytes_per_worker(plan));) {
    shrunk = shrink(gpu_chunk, least_chunk, forced.chunk_size);
    shrunk |= shrink(hit_buffer, kKiB, forced.hit_buffer);
    shrunk |= shrink(parcel, tuning::kLeastChunk);
    cpu_chunk = std::min(cpu_chunk, gpu_chunk);
  }
  plan.budget.require(plan.bytes_claimed() + bytes_per_worker(plan), "the search");
}

// Two chunks are under way when a worker feeds a GPU.
std::uint64_t Sizes::bytes_per_worker(const Plan& plan) const {
  const Margins margins = plan.margins();
  const std::size_t copies = plan.makes_excerpts() ? 1 + Excerpt::kBytesPerByte : 1;
  return (2 * copies * (gpu_chunk + margins.lead + margins.trail)) + (hit_buffer * Resolver::kBytesPerEnd) +
         ((1 + tuning::kQueuedParcelsPerThread) * parcel) + (plan.has_gaps() ? plan.variants.count() * sizeof(u32) : 0);
}

std::size_t Sizes::resident_workers() const {
  return tuning::kResidentBytesInFlight /
         std::clamp(resident_chunk, tuning::kLeastResidentChunk, tuning::kResidentChunk);
}

unsigned Sizes::workers(const Plan& plan, Detail detail) const {
  const bool aligns = plan.has_gaps() && (detail >= Detail::positions || plan.has_pam());
  const std::uint64_t table = aligns ? Diagonals::cells_to_align(plan.options.max_errors) * sizeof(int) : 0;
  const std::uint64_t that_fit =
      subtract_to_zero(plan.budget.limit(), plan.bytes_claimed()) / (bytes_per_worker(plan) + table);
  return static_cast<unsigned>(std::clamp<std::uint64_t>(that_fit, 1, threads_for(plan.options.resources.threads)));
}

}  // namespace warpmatch
