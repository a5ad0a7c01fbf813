// The first two steps of core/seeds.hpp. A warp takes a tile of the text, with a word of each plane to a lane.
//
// Lanes find very different amounts of work, so it is dealt out anew twice: the keys that are present go to a list, and
// their candidates to a queue that is tested 32 at a time. A suspect is listed by the thread that first claims it.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

WM_INLINE void claim(const SeedJob& job, u64 suspect) {
  constexpr u64 kFactor = 0x9E3779B97F4A7C15;
  const volatile u64& listed = job.state->suspects;
  const u64 last = ~u64{0} >> job.claim_shift;
  for (u64 slot = (suspect * kFactor) >> job.claim_shift;; slot = (slot + 1) & last) {
    const u64 holder = atomicCAS(&job.claims[slot], u64{0}, suspect + 1);
    if (holder == suspect + 1) return;
    // The set has room for twice the list, so it can be full only after the list is.
    if (holder == 0 || listed > job.scan.capacity) break;
  }
  if (const u64 index = atomicAdd(&job.state->suspects, u64{1}); index < job.scan.capacity)
    job.suspects[index] = suspect;
}

// All lanes of a warp call each function together. Offsets count from the tile's first word.
template <u32 kPlanes, u32 kStride, int kBudget, bool kGaps>
class SeedTile {
 public:
  WM_INLINE SeedTile(const SeedJob& job, const AlignedText& text, u32 offset)
      : job_(job),
        table_(job.table),
        origin_(static_cast<int>(text.position_of(offset))),
        shared_planes_(reinterpret_cast<uint2*>(shared_words() +
                                                static_cast<u64>(threadIdx.x / kWarpSize * SeedJob::kSharedWords))),
        queue_(shared_planes_ + kWarpSize),
        present_(reinterpret_cast<unsigned short*>(queue_ + SeedJob::kQueue)) {
    u32 words[kPlaneBits / 4];
    text.load(offset + (lane_index() * kPlaneBits), words);
#pragma unroll
    for (u32 plane = 0; plane < kPlanes; ++plane) planes_[plane] = plane_of(words, bit_of_plane(plane));
    shared_planes_[lane_index()] = {planes_[0], planes_[1]};
  }

  WM_INLINE void run() {
    const u32 count = list(look_up());
    for (u32 first = 0; first < count; first += kWarpSize) {
      const bool has_key = first + lane_index() < count;
      const u32 offset = has_key ? present_[first + lane_index()] : 0;
      const u32 slot = slot_at(offset);
      u32 begin = 0;
      u32 end = 0;
      if (has_key) {
        const u32 rank = rank_of(slot);
        begin = __ldg(table_.buckets + rank);
        end = __ldg(table_.buckets + rank + 1);
      }
      if (has_lost(end - begin)) return;
      enqueue(offset, begin, end);
    }
    if (queued_ > 0) test(queued_);
  }

 private:
  [[nodiscard]] WM_INLINE bool has_triples() const {
    return kPlanes == kBasePlanes && kStride == 1 && job_.triples != nullptr;
  }

  [[nodiscard]] WM_INLINE u32 rank_of(u32 slot) const {
    const u32 word = slot / 32;
    const u64 both = has_triples() ? __ldg(job_.ranked + word)
                                   : __ldg(table_.present + word) | (u64{__ldg(table_.ranks + word)} << 32);
    return static_cast<u32>(both >> 32) + static_cast<u32>(__popc(static_cast<u32>(both) & ((1U << (slot % 32)) - 1)));
  }

  [[nodiscard]] WM_INLINE u32 slot_for(const u32 (&low)[kPlanes], const u32 (&high)[kPlanes], u32 shift) const {
    u32 key = 0;
#pragma unroll
    for (u32 plane = 0; plane < kPlanes; ++plane) {
      const u32 bits = __funnelshift_r(low[plane], high[plane], shift) & ((1U << table_.key_length) - 1);
      key += bits * (1U << (plane * table_.key_length));
    }
    return slot_of(table_, key);
  }

  WM_INLINE void fetch_planes(u32 lane, u32 (&words)[kPlanes]) const {
#pragma unroll
    for (u32 plane = 0; plane < kPlanes; ++plane)
      words[plane] = __shfl_sync(kAllLanes, planes_[plane], static_cast<int>(lane));
  }

  [[nodiscard]] WM_INLINE u32 slot_at(u32 offset) const {
    u32 low[kPlanes];
    u32 high[kPlanes];
    fetch_planes(offset / kPlaneBits, low);
    fetch_planes((offset / kPlaneBits) + 1, high);
    return slot_for(low, high, offset);
  }

  // Which of this lane's keys are present.
  [[nodiscard]] WM_INLINE u32 look_up() const {
    u32 next[kPlanes];
    fetch_planes(lane_index() + 1, next);
    const int position = origin_ + static_cast<int>(lane_index() * kPlaneBits);
    if (lane_index() == 0 || lane_index() > SeedJob::kTileWords || position >= job_.last_key) return 0;
    if (has_triples()) return look_up_triples(next);
    u32 passed = 0;
#pragma unroll
    for (u32 bit = 0; bit < kPlaneBits; bit += kStride) {
      const u32 slot = slot_for(planes_, next, bit);
      passed = __funnelshift_r(passed, (__ldg(table_.present + (slot / 32)) >> (slot % 32)) & 1, kStride);
    }
    return passed;
  }

  // Requests to the L2 cache bound this kernel, and this makes a third as many.
  [[nodiscard]] WM_INLINE u32 look_up_triples(const u32 (&next)[kPlanes]) const {
    const u32 length = table_.key_length - 2;
    const auto middle_of = [&](u32 plane) { return (plane >> 2) & ((1U << length) - 1); };
    const auto outer_of = [&](u32 plane, u32 place) { return (((plane & 3) | ((plane >> length) & 12)) >> place) & 3; };
    u32 passed = 0;
#pragma unroll
    for (u32 bit = 0; bit < kPlaneBits; bit += 3) {
      const u32 low = __funnelshift_r(planes_[0], next[0], bit);
      const u32 high = __funnelshift_r(planes_[1], next[1], bit);
      const u64 cell = __ldg(job_.triples + (middle_of(low) + (middle_of(high) << length)));
#pragma unroll
      for (u32 place = 0; place < 3 && bit + place < kPlaneBits; ++place) {
        const u32 index = triple_bit(place, outer_of(low, place), outer_of(high, place));
        passed = __funnelshift_r(passed, static_cast<u32>(cell >> (place == 2 ? 32 : 0)) >> (index % 32), 1);
      }
    }
    return passed;
  }

  // Returns how many the warp has.
  WM_INLINE u32 list(u32 passed) {
    if (__ballot_sync(kAllLanes, passed != 0) == 0) return 0;
    auto through = static_cast<u32>(__popc(passed));
#pragma unroll
    for (u32 distance = 1; distance < kWarpSize; distance *= 2) {
      const u32 before = __shfl_sync(kAllLanes, through, static_cast<int>(lane_index() - distance));
      if (lane_index() >= distance) through += before;
    }
    for (u32 index = through - static_cast<u32>(__popc(passed)); passed != 0; passed &= passed - 1) {
      present_[index++] = static_cast<unsigned short>((lane_index() * kPlaneBits) + lowest_bit(passed));
    }
    __syncwarp();
    return __shfl_sync(kAllLanes, through, kWarpSize - 1);
  }

  [[nodiscard]] WM_INLINE bool has_lost(u32 candidates) const {
    const bool is_crowded = candidates > job_.break_even;
    if (__ballot_sync(kAllLanes, is_crowded) == 0) return false;
    const u64 excess = warp_sum(u64{is_crowded ? candidates : 0});
    const bool has_lost = lane_index() == 0 && atomicAdd(&job_.state->excess, excess) + excess > job_.most_excess;
    if (has_lost) job_.state->has_lost = 1;
    return __ballot_sync(kAllLanes, has_lost) != 0;
  }

  // The queue holds fewer than 32 between rounds, and a round adds at most 32.
  WM_INLINE void enqueue(u32 offset, u32 begin, u32 end) {
    // A long bucket would fill it a candidate a round, so all lanes take from that together.
    for (u32 lanes = 0; (lanes = __ballot_sync(kAllLanes, end - begin >= kWarpSize)) != 0;) {
      const auto owner = static_cast<int>(lowest_bit(lanes));
      queue_[queued_ + lane_index()] = {__shfl_sync(kAllLanes, offset, owner),
                                        __shfl_sync(kAllLanes, begin, owner) + lane_index()};
      if (static_cast<int>(lane_index()) == owner) begin += kWarpSize;
      queued_ += kWarpSize;
      test(kWarpSize);
    }
    for (u32 lanes = 0; (lanes = __ballot_sync(kAllLanes, begin < end)) != 0;) {
      if (begin < end) queue_[queued_ + lanes_before(lanes)] = {offset, begin++};
      queued_ += static_cast<u32>(__popc(lanes));
      if (queued_ >= kWarpSize) test(kWarpSize);
    }
  }

  WM_INLINE void test(u32 count) {
    __syncwarp();
    queued_ -= count;
    if (lane_index() < count) {
      const auto [offset, index] = queue_[queued_ + lane_index()];
      const u32 entry = __ldg(table_.entries + index);
      const uint4 rows = __ldg(reinterpret_cast<const uint4*>(table_.rows + (entry / 2)));
      const bool is_leftward = (entry & kLeftward) != 0;
      const u32 start = is_leftward ? offset + table_.key_length - kPlaneBits : offset;
      const uint2 first = shared_planes_[start / kPlaneBits];
      const uint2 second = shared_planes_[(start / kPlaneBits) + 1];
      const u32 low = __funnelshift_r(first.x, second.x, start);
      const u32 high = __funnelshift_r(first.y, second.y, start);
      if (may_match<kBudget, kGaps>({rows.x, rows.y, rows.z, rows.w}, is_leftward ? __brev(low) : low,
                                    is_leftward ? __brev(high) : high)) {
        visit_suspects(table_, entry, origin_ + static_cast<int>(offset), job_.scan.range,
                       [&](u64 suspect) { claim(job_, suspect); });
      }
    }
    __syncwarp();
  }

  const SeedJob& job_;
  const SeedView& table_;
  const int origin_;
  uint2* const shared_planes_;
  uint2* const queue_;  // An offset and the index of an entry.
  unsigned short* const present_;
  u32 planes_[kPlanes];
  u32 queued_ = 0;
};

template <u32 kPlanes, u32 kStride, int kBudget, bool kGaps>
WM_INLINE void seeds(const SeedJob& job) {
  const AlignedText text(job.scan);
  // Offsets before the text wrap around, as its positions do.
  const u32 first = text.block_start(static_cast<u32>(job.first_key));
  const u32 offset = first + (thread_index() / kWarpSize * SeedJob::kTileWords * kPlaneBits);
  if (static_cast<int>(text.position_of(offset)) >= job.last_key) return;
  SeedTile<kPlanes, kStride, kBudget, kGaps>(job, text, offset - kPlaneBits).run();
}

}  // namespace warpmatch::gpu
