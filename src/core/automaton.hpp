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

constexpr u32 kPrefetchDistance = 512;

WM_INLINE void prefetch(const u8* bytes) {
#ifdef __CUDACC__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(bytes));
#else
  __builtin_prefetch(bytes);
#endif
}

WM_INLINE bool follows(const AutomatonView& automaton, const TextBlock& block, Leap leap) {
  u64 differences = 0;
  const u8* spelling = automaton.spellings + leap.spelling;
  WM_UNROLL
  for (u64 i = 0; i < kLeapWords; ++i)
    differences |= fold(block.words[i], automaton.folding) ^ load_word(spelling + (i * kWordBytes));
  return differences == 0;
}

template <class Sink>
class AutomatonRun {
 public:
  WM_INLINE AutomatonRun(const AutomatonView& automaton, const u8* text, u32 position, Sink& sink)
      : automaton_(automaton), text_(text), sink_(sink), position_(position) {}

  WM_INLINE void advance(u32 to, bool reports) {
    const auto skew = static_cast<u32>((0 - reinterpret_cast<u64>(text_ + position_)) % kLeapBytes);
    take_bytes(position_ + skew < to ? position_ + skew : to, reports);
    TextBlock ahead = position_ + kLeapBytes <= to ? load_block(text_ + position_) : TextBlock{};
    while (position_ + kLeapBytes <= to) {
      const TextBlock block = ahead;
      if (position_ + (2 * kLeapBytes) <= to) ahead = load_block(text_ + position_ + kLeapBytes);
      if (position_ + kPrefetchDistance < to) prefetch(text_ + position_ + kPrefetchDistance);
      if (const Leap leap = automaton_.leaps[state_]; leap.target != 0 && follows(automaton_, block, leap)) {
        state_ = leap.target;
        position_ += kLeapBytes;
      } else {
        take_block(block, reports);
      }
    }
    take_bytes(to, reports);
  }

 private:
  [[nodiscard]] WM_INLINE u32 after(u32 state, u32 byte) const {
    return next_state(automaton_, state, automaton_.class_of[byte]);
  }

  WM_INLINE void take_bytes(u32 to, bool reports) {
    const u32 first_state = state_;
    const u32 from = position_;
    u64 ends = 0;
    for (; position_ < to; ++position_) ends += automaton_.ends[state_ = after(state_, text_[position_])];
    if (reports && ends != 0) report(ends, first_state, from);
  }

  WM_INLINE void take_block(const TextBlock& block, bool reports) {
    const u32 first_state = state_;
    u64 ends = 0;
    WM_UNROLL
    for (const u64 word : block.words) {
      WM_UNROLL
      for (u32 i = 0; i < kWordBytes; ++i)
        ends += automaton_.ends[state_ = after(state_, static_cast<u32>(word >> (8 * i)) & 0xFF)];
    }
    position_ += kLeapBytes;
    if (reports && ends != 0) report(ends, first_state, position_ - kLeapBytes);
  }

  // The ends were only counted, with no branch to wait for. If they are wanted, their text is taken again.
  WM_INLINE void report(u64 ends, u32 state, u32 position) {
    sink_.report_many(ends, [&](End* out) {
      while (position < position_) {
        state = after(state, text_[position++]);
        WM_NO_UNROLL
        for (u32 left = automaton_.ends[state], at = automaton_.first_outputs[state]; left > 0;
             --left, at = automaton_.outputs[at].next)
          *out++ = {position, automaton_.outputs[at].variant, 0};
      }
    });
  }

  const AutomatonView& automaton_;
  const u8* text_;
  Sink& sink_;
  u32 position_;
  u32 state_ = 0;
};

// Reports the matches that start at `start` or later, and whose ends are `owned`.
template <class Sink>
WM_INLINE void run_automaton(const AutomatonView& automaton, const u8* text, u32 start, Range owned, Sink& sink) {
  AutomatonRun<Sink> run(automaton, text, start, sink);
  WM_NO_UNROLL
  for (u32 part = start < owned.from ? 0 : 1; part < 2; ++part)
    run.advance(part == 0 ? owned.from : owned.to, part == 1);
}

}  // namespace warpmatch
