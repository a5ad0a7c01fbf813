// Aho-Corasick with failure links (Aho and Corasick 1975): time linear in the text and the hits, whatever they hold.
//
// States are numbered by depth. The shallow ones have a row with every transition; each of the others has its children
// side by side, as in CSR, and a link to fall back on. Where a block of text follows a pattern and nothing ends on the
// way, the state leaps over it. That keeps it cheap to start a whole pattern's length early, as each GPU thread must.
#pragma once

#include "core/words.hpp"

namespace warpmatch {

constexpr u32 kLeapWords = 4;
constexpr u32 kLeapBytes = kLeapWords * kWordBytes;

struct alignas(8) Leap {
  u32 spelling;  // Where the bytes are that lead to the target.
  u32 target;    // 0: there is no leap.
};

// The variants that end in a state are a list, which goes on into that of its longest proper suffix.
struct alignas(8) StateOutput {
  u32 variant;
  u32 next;
};

struct AutomatonView {
  const u8* class_of;  // Each byte.
  const u32* rows;
  const u32* children;  // Those of state s are [children[s], children[s + 1]).
  const u8* classes;    // That lead into each state.
  const u32* fallbacks;
  const u32* ends;  // How many variants end in each state.
  const u32* first_outputs;
  const StateOutput* outputs;
  const Leap* leaps;
  const u8* spellings;
  u32 dense_states;  // At least 1.
  u32 row_shift;
  Folding folding;
};

WM_INLINE u32 next_state(const AutomatonView& automaton, u32 state, u32 byte_class) {
  for (; state >= automaton.dense_states; state = automaton.fallbacks[state]) {
    for (u32 first = automaton.children[state], last = automaton.children[state + 1]; first < last;) {
      const u32 middle = first + ((last - first) / 2);
      if (automaton.classes[middle] == byte_class) return middle;
      automaton.classes[middle] < byte_class ? first = middle + 1 : last = middle;
    }
  }
  return automaton.rows[(state << automaton.row_shift) + byte_class];
}

struct alignas(16) TextBlock {
  u64 words[kLeapWords];
};

// `bytes` is aligned to a block.
WM_INLINE TextBlock load_block(const u8* bytes) {
#ifdef __CUDACC__
  return *reinterpret_cast<const TextBlock*>(bytes);
#else
  TextBlock block{};
  __builtin_memcpy(&block, bytes, sizeof block);
  return block;
#endif
}

WM_INLINE bool follows(const AutomatonView& automaton, const TextBlock& block, Leap leap) {
  u64 differences = 0;
  WM_UNROLL
  for (u32 i = 0; i < kLeapWords; ++i) {
    const u32 at = leap.spelling + (i * kWordBytes);
    differences |= fold(block.words[i], automaton.folding) ^ load_word(automaton.spellings + at);
  }
  return differences == 0;
}

// Reports the matches that start at `position` or later, and whose ends are `owned`.
template <class Sink>
WM_INLINE void run_automaton(const AutomatonView& automaton, const u8* text, u32 position, Range owned, Sink& sink) {
  u32 state = 0;
  const auto take = [&](u32 byte) {
    state = next_state(automaton, state, automaton.class_of[byte]);
    ++position;
    if (const u32 ends = automaton.ends[state]; ends != 0 && position > owned.from) {
      sink.report_many(ends, [&](End* out) {
        for (u32 i = 0, at = automaton.first_outputs[state]; i < ends; ++i, at = automaton.outputs[at].next)
          out[i] = {position, automaton.outputs[at].variant, 0};
      });
    }
  };
  while (position < owned.to && reinterpret_cast<u64>(text + position) % kLeapBytes != 0) take(text[position]);
  TextBlock ahead = position + kLeapBytes <= owned.to ? load_block(text + position) : TextBlock{};
  while (position + kLeapBytes <= owned.to) {
    const TextBlock block = ahead;
    if (position + (2 * kLeapBytes) <= owned.to) ahead = load_block(text + position + kLeapBytes);
    if (const Leap leap = automaton.leaps[state]; leap.target != 0 && follows(automaton, block, leap)) {
      state = leap.target;
      position += kLeapBytes;
      continue;
    }
    WM_UNROLL
    for (u64 word : block.words) {
      WM_NO_UNROLL
      for (u32 i = 0; i < kWordBytes; ++i, word >>= 8) take(static_cast<u32>(word) & 0xFF);
    }
  }
  while (position < owned.to) take(text[position]);
}

}  // namespace warpmatch
