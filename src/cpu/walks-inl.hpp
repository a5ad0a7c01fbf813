// Walks down the trie of core/trie.hpp from a batch of starts. They advance together, a step in each round, so that the
// core need guess no branch and can wait for many nodes at once.
//
// This file is included once for each instruction set, hence the toggling guard.
#if defined(WM_CPU_WALKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_WALKS_INL
#undef WM_CPU_WALKS_INL
#else
#define WM_CPU_WALKS_INL
#endif

#include <array>
#include <span>

#include "base/simd-inl.hpp"
#include "cpu/steps-inl.hpp"
#include "cpu/takeover.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

class Walks {
 public:
  static constexpr u32 kMostStarts = 4096;

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing the lists would cost more than a small scan.
  Walks(const TrieView& trie, cpu::Scan& scan, cpu::Allowance& allowance)
      : trie_(trie), scan_(scan), allowance_(allowance) {}

  // The starts lie before `reached`. False, with nothing reported, if the filter must give way instead.
  bool from(std::span<u32> starts, u32 reached) {
    const u64 count = scan_.count;
    reached_ = reached;
    bool is_done = false;
    if (trie_.folding != Folding::letters) {
      is_done = trie_.folding == Folding::none ? walk<Folding::none>(starts, 0) : walk<Folding::bases>(starts, 0);
    } else {
      std::fill_n(is_marked_.begin(), starts.size(), 0);
      is_done = walk<Folding::letters>(starts, 0) &&
                (trie_.cased_roots == 0 || walk<Folding::none>(marked(starts), trie_.cased_roots));
    }
    if (!is_done) scan_.count = count;
    return is_done;
  }

 private:
  static constexpr u32 kSpare = 8;  // For whole vectors.

  [[nodiscard]] std::span<const u32> marked(std::span<u32> starts) const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < starts.size(); count += is_marked_[index++]) starts[count] = starts[index];
    return starts.first(count);
  }

  template <Folding kFolding>
  HWY_NOINLINE bool walk(std::span<const u32> starts, u32 first_root) {
    const TrieView trie = trie_;
    const BoundedText text{scan_.text, scan_.size};
    const Range range = scan_.range;
    std::size_t count = 0;
    for (const u32 start : starts) {
      const u32 root = first_root + root_of(trie, fold(text.word_at(start), kFolding));
      __builtin_prefetch(trie.nodes + root);
      walks_[count] = {{root, start, 0}, static_cast<u32>(count)};
      ++count;
    }
    while (count > 0) {
      if (!allowance_.spend(static_cast<u32>(count), reached_)) return false;
      Round round{walks_.data(), arrivals_.data()};
      if (!step_all<kFolding>(trie, text, range, static_cast<u32>(count), round)) return false;
      count = static_cast<std::size_t>(round.kept - walks_.data());
      for (const auto [node, end, ends, index] : std::span(arrivals_.data(), round.arrivals)) {
        if constexpr (kFolding == Folding::letters) is_marked_[index] |= ends / kCasedEnd;
        report_node(trie, node, ends, end, scan_);
      }
    }
    return true;
  }

  template <Folding kFolding>
  HWY_INLINE bool step_all(const TrieView& trie, BoundedText text, Range range, u32 count, Round& round) {
#if HWY_TARGET == HWY_AVX3
    using Group = GroupStep<kFolding>;
    static_assert(Group::kWalks <= kSpare);
    std::fill_n(&walks_[count], Group::kWalks, Pending{});
    for (u32 at = 0; at < count; at += Group::kWalks) {
      const u32 size = std::min(Group::kWalks, count - at);
      if (HWY_LIKELY(Group::take(trie, text, range, &walks_[at], size, round))) continue;
      if (!step_each<kFolding>(trie, text, range, {&walks_[at], size}, round)) return false;
    }
    return true;
#else
    return step_each<kFolding>(trie, text, range, {walks_.data(), count}, round);
#endif
  }

  template <Folding kFolding>
  HWY_INLINE bool step_each(const TrieView& trie, BoundedText text, Range range, std::span<const Pending> walks,
                            Round& round) {
    for (auto [walk, index] : walks) {
      const u32 node = walk.node;
      Step taken = step(trie, walk, fold(text.word_at(walk.position), kFolding), range);
      *round.kept = {walk, index};
      if (HWY_UNLIKELY(taken.is_in_long_label)) {
        const u32 left = trie.nodes[node].length - walk.done;
        const u32 agreed =
            text.agreement(walk.position, trie.spellings + trie.nodes[node].spelling + walk.done, left, kFolding);
        if (!allowance_.spend(agreed / tuning::kComparedPerStep, reached_)) return false;
        round.kept->walk = {node, walk.position + left, walk.done + left};
        taken.goes_on = agreed == left;
      }
      round.kept += static_cast<std::size_t>(taken.goes_on);
      *round.arrivals = {node, taken.end, taken.ends, index};
      round.arrivals += taken.ends != 0 ? 1 : 0;
    }
    return true;
  }

  const TrieView trie_;
  cpu::Scan& scan_;
  cpu::Allowance& allowance_;
  u32 reached_ = 0;
  std::array<Pending, kMostStarts + kSpare> walks_;
  std::array<Arrival, kMostStarts + kSpare> arrivals_;
  std::array<u32, kMostStarts> is_marked_;  // By kCasedEnd.
};

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
