// The automata that take over from a filter that has stopped paying.
//
// They are large and most texts never need them, so they are built only once filters have wasted about as much time as
// building takes. Any number of threads may share one.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "plan/automaton.hpp"
#include "plan/workshop.hpp"

namespace warpmatch {

class Fallback {
 public:
  // The members are plain. They, the variants and the reserve outlive this.
  Fallback(const Variants& variants, std::span<const u32> members, Reserve& reserve,
           std::size_t most_dense_states = ~0U);

  // Notes that a filter has wasted so many steps of a core. True if it should carry on all the same.
  [[nodiscard]] bool tolerates(u64 steps) const;
  // One for each folding among the members. Refuses those that do not fit.
  [[nodiscard]] std::span<const Automaton> automata() const;
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  // How many steps a core's filter may take for each byte before the automata would be faster.
  [[nodiscard]] float break_even() const { return break_even_.load(std::memory_order_relaxed); }
  void note_speed(u32 text_bytes, double seconds) const;

  [[nodiscard]] u32 shortest() const { return shortest_; }
  [[nodiscard]] u32 longest() const { return longest_; }

 private:
  // False if they do not fit.
  bool build() const;

  const Variants& variants_;
  std::span<const u32> members_;
  Reserve& reserve_;
  std::size_t most_dense_states_;
  u32 shortest_ = ~0U;
  u32 longest_ = 0;
  u64 price_ = 0;  // Of building, in steps.

  mutable std::atomic<u64> wasted_ = 0;
  mutable std::atomic<float> break_even_ = tuning::kLeastStepsPerByte;
  mutable std::atomic<std::uint64_t> bytes_ = 0;  // That they need, once that is known.
  mutable std::atomic<int> builder_ = 0;
  mutable std::atomic<bool> is_built_ = false;
  mutable std::vector<Automaton> automata_;
};

}  // namespace warpmatch
