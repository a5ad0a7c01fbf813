// The textbook searches, as baselines. Each takes the starts in [first, last), on a CPU or as one thread of a GPU.
// All take the text's length times a pattern's at worst. NVRTC compiles this file too.
#pragma once

#include "core/symbols.hpp"

namespace warpmatch {

enum class Textbook : u8 { brute_force, pfac, horspool, quick_search };

struct TextbookView {
  const u32* members;
  u32 count;
  // PFAC: for each state, the next by each symbol, or 0. The others: for each member, the shift by each byte.
  const u32* rows;
  const u32* first_outputs;  // PFAC: of each state, a member plus one, or 0;
  const u32* next_outputs;   // and likewise after each member.
};

struct TextbookScan {
  TextbookView table;
  PatternView patterns;
  const u8* text;
  Range range;
};

// Lin and others 2013: a walk from every position, down a dense trie.
template <class Sink>
WM_INLINE void walk_from_each(const TextbookScan& scan, u32 first, u32 last, Sink& sink) {
  const TextbookView& table = scan.table;
  for (u32 start = first; start < last; ++start) {
    for (u32 state = 0, end = start; end < scan.range.to;) {
      state = table.rows[(u64{state} * 256) + scan.patterns.codes[scan.text[end++]]];
      if (state == 0) break;
      for (u32 out = table.first_outputs[state]; out != 0 && end > scan.range.from; out = table.next_outputs[out - 1])
        sink.report({end, table.members[out - 1], 0});
    }
  }
}

// Compares each pattern with a window, and moves that on: by 1 under brute force, by what the window's last byte
// allows (Horspool 1980), or by what the byte after it allows (Sunday's Quick Search, 1990).
template <Textbook kMethod, class Sink>
WM_INLINE void slide(const TextbookScan& scan, u32 first, u32 last, Sink& sink) {
  for (u32 member = 0; member < scan.table.count; ++member) {
    const u32 variant = scan.table.members[member];
    const u32 length = length_of(scan.patterns, variant);
    for (u32 end = first + length; end < last + length && end <= scan.range.to;) {
      if (end > scan.range.from && count_mismatches(scan.patterns, variant, scan.text, end, 0) == 0)
        sink.report({end, variant, 0});
      if (end == scan.range.to) break;
      const u32 deciding = kMethod == Textbook::horspool ? end - 1 : end;
      end += kMethod == Textbook::brute_force ? 1 : scan.table.rows[(u64{member} * 256) + scan.text[deciding]];
    }
  }
}

template <Textbook kMethod, class Sink>
WM_INLINE void search_by(const TextbookScan& scan, u32 first, u32 last, Sink& sink) {
  kMethod == Textbook::pfac ? walk_from_each(scan, first, last, sink) : slide<kMethod>(scan, first, last, sink);
}

}  // namespace warpmatch
