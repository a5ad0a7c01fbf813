#include "plan/automaton.hpp"

#include <algorithm>
#include <bit>
#include <deque>

#include "plan/tuning.hpp"

namespace warpmatch {

Automaton::Sketch::Sketch(const Variants& variants, std::vector<u32> members, std::size_t most_dense_states)
    : sorted(std::move(members)), folding(variants.folding_of(sorted.front())) {
  std::ranges::sort(sorted, {}, [&](u32 variant) { return variants.spelling(variant); });
  std::array<bool, 256> is_used{};
  std::string_view previous;
  for (const u32 variant : sorted) {
    const std::string_view spelling = variants.spelling(variant);
    const std::string_view fresh(std::ranges::mismatch(spelling, previous).in1, spelling.end());
    for (const char byte : fresh) is_used[static_cast<u8>(byte)] = true;
    states += static_cast<u32>(fresh.size());
    previous = spelling;
  }
  // Classes are in the order of their bytes, as children are. The bytes that no pattern has come last.
  const auto used = static_cast<u32>(std::ranges::count(is_used, true));
  std::array<u8, 256> class_of_folded{};
  for (u32 byte = 0, rank = 0; byte < 256; ++byte)
    class_of_folded[byte] = static_cast<u8>(is_used[byte] ? rank++ : used);
  for (u32 byte = 0; byte < 256; ++byte) class_of[byte] = class_of_folded[fold(byte, folding)];
  row_shift = static_cast<u32>(std::bit_width(std::min(used, 255U)));
  dense_states =
      static_cast<u32>(std::min({std::size_t{states}, most_dense_states, tuning::kMostDenseCells >> row_shift}));
}

std::uint64_t Automaton::Sketch::bytes() const {
  return bytes_for(states, sorted.size(), std::uint64_t{dense_states} << row_shift);
}

std::uint64_t Automaton::bytes_for(std::uint64_t states, std::uint64_t members, std::uint64_t dense_cells) {
  constexpr std::uint64_t kPerState = (4 * sizeof(u32)) + 1 + sizeof(Leap);
  constexpr std::uint64_t kPerMember = sizeof(StateOutput) + (5 * sizeof(u32));
  return (states * kPerState) + (members * kPerMember) + (dense_cells * sizeof(u32));
}

// Breadth first, so that a state's failure link leads to one that is complete.
Automaton::Automaton(const Variants& variants, const Sketch& sketch)
    : class_of_(sketch.class_of),
      rows_(std::size_t{sketch.dense_states} << sketch.row_shift),
      children_(sketch.states + 1),
      classes_(sketch.states),
      fallbacks_(sketch.states),
      ends_(sketch.states),
      first_outputs_(sketch.states),
      outputs_(sketch.sorted.size()),
      leaps_(sketch.states),
      spellings_(variants.view().spellings),
      dense_states_(sketch.dense_states),
      row_shift_(sketch.row_shift),
      folding_(sketch.folding) {
  // The sorted members [first, last) pass through the state, and go on.
  struct Open {
    u32 first;
    u32 last;
    u32 depth;
    u32 failure;
  };
  const std::vector<u32>& sorted = sketch.sorted;
  const AutomatonView automaton = view();
  std::deque<Open> queue{{0, static_cast<u32>(sorted.size()), 0, 0}};
  u32 child = children_[0] = 1;
  for (u32 state = 0; state < sketch.states; ++state, queue.pop_front()) {
    const Open open = queue.front();
    const auto place_of = [&](u32 index) { return variants.spelling_offset(sorted[index]) + open.depth; };
    for (u32 first = open.first, next = first; first < open.last; first = next, ++child) {
      const u8 byte = spellings_[place_of(first)];
      while (next < open.last && spellings_[place_of(next)] == byte) ++next;
      classes_[child] = class_of_[byte];
      const u32 failure = state == 0 ? 0 : next_state(automaton, open.failure, classes_[child]);
      ends_[child] = ends_[failure];
      first_outputs_[child] = first_outputs_[failure];
      for (; first < next && variants.length(sorted[first]) == open.depth + 1; ++first, ++ends_[child])
        outputs_[first] = {sorted[first], std::exchange(first_outputs_[child], first)};
      queue.push_back({first, next, open.depth + 1, failure});
      leaps_[state] = {place_of(next - 1), ends_[child] == 0 ? child : 0};
    }
    children_[state + 1] = child;
    link(state, open.failure);
  }
  find_leaps();
}

void Automaton::link(u32 state, u32 failure) {
  if (state < dense_states_) {
    u32* row = &rows_[state << row_shift_];
    if (state > 0) std::copy_n(&rows_[failure << row_shift_], 1U << row_shift_, row);
    for (u32 child = children_[state]; child < children_[state + 1]; ++child) row[classes_[child]] = child;
    return;
  }
  // A byte that fails here would fail again in a state that goes on only by the same byte (Knuth's shortcut).
  const auto only_class = [&](u32 of) { return children_[of + 1] - children_[of] == 1 ? classes_[children_[of]] : -1; };
  const bool fails_again =
      failure >= dense_states_ && only_class(state) >= 0 && only_class(state) == only_class(failure);
  fallbacks_[state] = fails_again ? fallbacks_[failure] : failure;
}

// A leap begins as one step, to the last child, and is doubled. A target comes later, and so has not been doubled yet.
void Automaton::find_leaps() {
  for (u32 length = 1; length < kLeapBytes; length *= 2) {
    for (Leap& leap : leaps_) leap.target = leap.target != 0 ? leaps_[leap.target].target : 0;
  }
}

}  // namespace warpmatch
