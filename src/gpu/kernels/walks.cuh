// A warp's walks down the trie of core/trie.hpp.
//
// Few starts pass a filter, and walks differ in length, so a lane that walked its own would keep 31 waiting. Each block
// with a start goes to the warp's queue instead. In a round, lanes that have finished a block take another, and every
// lane takes one step; rounds run only while there is work for all 32. The queue so holds fewer than 32 blocks between
// rounds, and a ballot adds at most 32.
//
// Rounds are earned by advancing through the text. A warp that runs out of them marks the whole scan as lost.
#pragma once

#include "gpu/kernels/common.cuh"

namespace warpmatch::gpu {

// All lanes of a warp call each function together.
template <Folding kFolding>
class Walks {
 public:
  WM_INLINE Walks(const LiteralSetJob& job, uint2* queue, Reporter& reporter)
      : job_(job), queue_(queue), reporter_(reporter), rounds_(job.rounds_in_advance) {}

  [[nodiscard]] WM_INLINE bool has_lost() const { return rounds_ < 0; }

  // For a tile. Bit i of `passed` stands for first_start + i.
  WM_INLINE void add(u32 first_start, u32 passed) {
    rounds_ += job_.rounds_per_tile;
    for (u32 lanes = 0; (lanes = __ballot_sync(kAllLanes, passed != 0)) != 0;) {
      const u32 starts = passed & ((passed & kLowBlock) != 0 ? kLowBlock : ~kLowBlock);
      if (starts != 0) queue_[queued_ + lanes_before(lanes)] = {first_start, starts};
      passed ^= starts;
      queued_ += static_cast<u32>(__popc(lanes));
      while (queued_ >= static_cast<u32>(__popc(idle_))) {
        if (!round()) return;
      }
    }
  }

  WM_INLINE void finish() {
    while (!has_lost() && (queued_ > 0 || idle_ != kAllLanes)) round();
    if (has_lost() && lane_index() == 0) atomicOr(&job_.scan.totals->lost, job_.group_bit);
  }

 private:
  static constexpr u32 kLowBlock = (1U << kBlockBytes) - 1;
  static constexpr u32 kAtTheTop = ~0U;

  [[nodiscard]] WM_INLINE Folding folding() const {
    return kFolding == Folding::letters && first_root_ != 0 ? Folding::none : kFolding;
  }
  [[nodiscard]] WM_INLINE BoundedText text() const { return {job_.scan.text, job_.scan.size}; }

  WM_INLINE void take_blocks() {
    __syncwarp();
    if (const u32 rank = lanes_before(idle_); starts_ == 0 && rank < queued_) {
      const uint2 block = queue_[queued_ - 1 - rank];
      first_start_ = block.x;
      starts_ = block.y;
    }
    queued_ -= min(queued_, static_cast<u32>(__popc(idle_)));
    __syncwarp();
  }

  WM_INLINE bool round() {
    take_blocks();
    Step taken{};
    const bool is_at_the_top = walk_.node == kAtTheTop;
    if (is_at_the_top) walk_.position = first_start_ + lowest_bit(starts_);
    // A start before the text has wrapped around.
    if (starts_ != 0 && walk_.position <= job_.scan.range.to) {
      const u64 word = fold(text().word_at(walk_.position), folding());
      const u32 node = is_at_the_top ? first_root_ + root_of(job_.trie, word) : walk_.node;
      walk_.node = node;
      taken = step(job_.trie, walk_, word, job_.scan.range);
      cased_roots_ |= taken.ends >= kCasedEnd ? job_.trie.cased_roots : 0;
      if ((taken.ends & ~kCasedEnd) != 0) report_node(job_.trie, node, taken.ends, taken.end, reporter_);
    }
    for (u32 lanes = __ballot_sync(kAllLanes, taken.is_in_long_label); lanes != 0 && !has_lost(); lanes &= lanes - 1) {
      const bool agrees = finish_label(lowest_bit(lanes));
      if (lane_index() == lowest_bit(lanes)) taken.goes_on = agrees;
    }
    if (!taken.goes_on) {
      walk_ = {kAtTheTop, 0, 0};
      if (kFolding == Folding::letters) first_root_ = cased_roots_;
      cased_roots_ = 0;
      if (first_root_ == 0) starts_ &= starts_ - 1;
    }
    idle_ = __ballot_sync(kAllLanes, starts_ == 0);
    return --rounds_ >= 0;
  }

  // The whole warp compares the rest of one lane's label.
  WM_INLINE bool finish_label(u32 lane) {
    const auto of_lane = [&](u32 value) { return __shfl_sync(kAllLanes, value, static_cast<int>(lane)); };
    const TrieNode& node = job_.trie.nodes[of_lane(walk_.node)];
    const u32 position = of_lane(walk_.position);
    const u32 done = of_lane(walk_.done);
    const auto its_folding = static_cast<Folding>(of_lane(static_cast<u32>(folding())));
    const u8* label = job_.trie.spellings + node.spelling + done;
    const u32 left = node.length - done;
    for (u32 from = 0; from < left && !has_lost(); from += kWarpSize * kWordBytes) {
      rounds_ -= LiteralSetJob::kRoundsPerComparison;
      const u32 at = from + (lane_index() * kWordBytes);
      const bool differs = at < left && !text().has_word(position + at, label + at, left - at, its_folding);
      if (__ballot_sync(kAllLanes, differs) != 0) return false;
    }
    if (lane_index() == lane) walk_ = {walk_.node, position + left, done + left};
    return true;
  }

  const LiteralSetJob& job_;
  uint2* queue_;
  Reporter& reporter_;
  int rounds_;
  u32 queued_ = 0;
  u32 idle_ = kAllLanes;

  // This lane's block. The walk is from its lowest start.
  u32 first_start_ = 0;
  u32 starts_ = 0;
  u32 first_root_ = 0;   // Of the trie that it is in.
  u32 cased_roots_ = 0;  // Once it has met kCasedEnd.
  Walk walk_{kAtTheTop, 0, 0};
};

}  // namespace warpmatch::gpu
