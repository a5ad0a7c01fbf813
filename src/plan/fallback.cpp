#include "plan/fallback.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace warpmatch {
namespace {

// A lock that a forked child does not wait for, since the thread that holds it is not there.
class BuildLock {
 public:
  explicit BuildLock(std::atomic<int>& holder) : holder_(holder) {
    for (const int process = getpid(); holder_.exchange(process) == process;)
      std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  BuildLock(const BuildLock&) = delete;
  BuildLock& operator=(const BuildLock&) = delete;
  ~BuildLock() { holder_ = 0; }

 private:
  std::atomic<int>& holder_;
};

}  // namespace

Fallback::Fallback(const Variants& variants, std::span<const u32> members, Reserve& reserve,
                   std::size_t most_dense_states)
    : variants_(variants), members_(members), reserve_(reserve), most_dense_states_(most_dense_states) {
  u64 symbols = 0;
  for (const u32 variant : members) {
    shortest_ = std::min(shortest_, variants.length(variant));
    longest_ = std::max(longest_, variants.length(variant));
    symbols += variants.length(variant);
  }
  price_ = symbols * tuning::kStepsPerAutomatonByte;
  const u64 automata = variants.has_cased() ? 2 : 1;
  const u64 states = symbols + automata;
  reserve.wanted +=
      Automaton::bytes_for(states, members.size(), std::min(states * 256, automata * tuning::kMostDenseCells));
}

// Short patterns bound a filter's steps, so they can do without automata that do not fit.
bool Fallback::tolerates(u64 steps) const {
  if (wasted_.fetch_add(steps, std::memory_order_relaxed) + steps < price_) return true;
  return longest_ <= tuning::kLongestWithoutFallback && !build();
}

std::span<const Automaton> Fallback::automata() const {
  if (!build()) {
    fail(ErrorKind::memory,
         "the Aho-Corasick automaton for this search would need {} bytes of memory, but only {} are left for it; raise "
         "--max-memory",
         bytes_.load(), subtract_to_zero(reserve_.granted, reserve_.taken));
  }
  return automata_;
}

bool Fallback::build() const {
  if (is_built_) return true;
  const BuildLock lock(builder_);
  if (is_built_) return true;
  if (reserve_.taken + bytes_ > reserve_.granted) return false;
  std::array<std::vector<u32>, 2> by_case;
  for (const u32 variant : members_) by_case[variants_.is_cased(variant) ? 1 : 0].push_back(variant);
  std::vector<Automaton::Sketch> sketches;
  std::uint64_t needed = 0;
  for (std::vector<u32>& some : by_case) {
    if (!some.empty()) needed += sketches.emplace_back(variants_, std::move(some), most_dense_states_).bytes();
  }
  bytes_ = needed;
  if (!reserve_.take(needed)) return false;
  std::vector<Automaton> built;
  built.reserve(sketches.size());
  for (const Automaton::Sketch& sketch : sketches) built.emplace_back(variants_, sketch);
  automata_ = std::move(built);
  is_built_ = true;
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
