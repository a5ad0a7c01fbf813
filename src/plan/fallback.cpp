#include "plan/fallback.hpp"

#include <algorithm>

namespace warpmatch {

Fallback::Fallback(const Variants& variants, std::span<const u32> members, const Workshop& workshop,
                   std::size_t most_dense_states)
    : variants_(variants), members_(members), workshop_(workshop), most_dense_states_(most_dense_states) {
  for (const u32 variant : members) {
    shortest_ = std::min(shortest_, variants.length(variant));
    longest_ = std::max(longest_, variants.length(variant));
    price_ += u64{variants.length(variant)} * tuning::kStepsPerAutomatonByte;
  }
}

// Short patterns bound a filter's steps, so they can do without automata that do not fit.
bool Fallback::tolerates(u64 steps) const {
  if (wasted_.fetch_add(steps, std::memory_order_relaxed) + steps < price_) return true;
  return longest_ <= tuning::kLongestWithoutFallback && !build();
}

std::span<const Automaton> Fallback::automata() const {
  if (!build()) workshop_.budget.require(workshop_.used + bytes_, "the Aho-Corasick automaton for this text");
  return automata_;
}

bool Fallback::build() const {
  const std::lock_guard lock(mutex_);
  if (!automata_.empty()) return true;
  if (bytes_ != 0 && !workshop_.allows(bytes_)) return false;
  std::array<std::vector<u32>, 2> by_case;
  for (const u32 variant : members_) by_case[variants_.is_cased(variant) ? 1 : 0].push_back(variant);
  std::vector<Automaton::Sketch> sketches;
  std::uint64_t needed = 0;
  for (std::vector<u32>& some : by_case) {
    if (!some.empty()) needed += sketches.emplace_back(variants_, std::move(some), most_dense_states_).bytes();
  }
  if (!workshop_.allows(bytes_ = needed)) return false;
  std::vector<Automaton> built;
  built.reserve(sketches.size());
  for (const Automaton::Sketch& sketch : sketches) built.emplace_back(variants_, sketch);
  automata_ = std::move(built);
  return true;
}

// One stretch may have been interrupted, and once the filter is allowed enough there is no other to correct that.
void Fallback::note_speed(u32 text_bytes, double seconds) const {
  constexpr float kMostGrowth = 1.25F;
  if (text_bytes < tuning::kLeastFallbackStretch) return;
  const auto steps = static_cast<float>(seconds * 1e9 / tuning::kStepNanoseconds / text_bytes);
  break_even_.store(
      std::clamp(std::min(steps, break_even() * kMostGrowth), tuning::kLeastStepsPerByte, tuning::kMostStepsPerByte),
      std::memory_order_relaxed);
}

}  // namespace warpmatch
