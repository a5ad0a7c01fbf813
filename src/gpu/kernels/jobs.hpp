// What the host hands to each kernel. Every pointer is into the GPU's memory.
#pragma once

#include "core/automaton.hpp"
#include "core/key_filter.hpp"
#include "core/literal.hpp"
#include "core/myers.hpp"
#include "core/nfa.hpp"
#include "core/seeds.hpp"
#include "core/symbols.hpp"
#include "core/trie.hpp"
#include "core/types.hpp"
#include "textbook/searches.hpp"

namespace warpmatch::gpu {

constexpr u32 kWarpSize = 32;
constexpr u32 kBlockBytes = 16;  // Text is loaded in aligned blocks of this size.

struct Totals {
  u64 count;      // Goes on when `ends` is full.
  u64 suspects;   // The most of any group.
  u64 given_way;  // Bytes that a filter left to a scan.
  u64 lost;       // A bit for each group of literals that gave up. If there is one, the rest means nothing.
};

struct Scan {
  const u8* text;
  u32 size;
  Range range;
  PatternView patterns;
  Totals* totals;
  End* ends;
  u32 capacity;  // 0: only count.
};

struct LiteralJob {
  static constexpr u32 kMostLiterals = 4;
  Scan scan;
  u32 first_key;  // Keys begin in [first_key, last_key).
  u32 last_key;
  Literal literals[kMostLiterals];
};

struct LiteralSetJob {
  static constexpr u32 kQueueWordsPerWarp = 4 * kWarpSize;
  static constexpr u32 kLaneBytes = 2 * kBlockBytes;  // Of a warp's tile.
  // Of a word in each lane. Only repeats need many, so a high price gives up on those early.
  static constexpr int kRoundsPerComparison = 8;
  Scan scan;
  u32 first_start;  // Patterns start in [first_start, last_start).
  u32 last_start;
  KeyFilterView filter;
  u32 filter_words;
  TrieView trie;
  int rounds_in_advance;
  int rounds_per_tile;
  u64 group_bit;
};

struct AutomatonJob {
  Scan scan;
  AutomatonView automaton;
  u32 longest;
  u32 stretch;    // Ends that a thread owns.
  u32 lanes;      // Of each warp, that own any.
  u32 given_way;  // For the totals.
};

struct TextbookJob {
  Scan scan;
  TextbookView table;
  u32 first_start;
  u32 stretch;  // Starts that a thread takes.
};

struct MyersJob {
  static constexpr u32 kStride = 2 * kBlockBytes;  // A stretch is a whole number of these.
  Scan scan;
  MyersView table;
  u32 stretch;  // Ends that a thread owns.
  u32 tiles;    // Thread blocks that it takes to cover the range once.
  Deltas* scratch;
  const u32* gate;  // If not null, the kernel runs only if this is set.
};

struct NfaJob {
  static constexpr u32 kWords = 3;  // Of each state, in a thread.
  Scan scan;
  NfaView table;
  u32 bitmap_words;  // For each set, in shared memory.
  u32 tiles;
  u32 shares;  // Blocks that split the variants of one tile among them.
};

// What the kernels of one scan by seeds tell each other. It begins as zeros.
struct SeedState {
  u64 suspects;  // Goes on when their list is full, and may then count one many times.
  u64 excess;    // Candidates at the positions that have too many.
  u32 has_lost;  // So the scan takes over.
};

// In a cell of gpu/seed_triples.hpp, for the two outer symbols of the key at `place`.
WM_INLINE u32 triple_bit(u32 place, u32 low, u32 high) { return (16 * place) + low + (4 * high); }

struct SeedJob {
  static constexpr u32 kTileWords = kWarpSize - 2;  // The outer lanes only lend their text.
  static constexpr u32 kQueue = 2 * kWarpSize;
  // For each warp: two planes and the queue, in pairs of words; and the tile's keys that are present, in halves.
  static constexpr u32 kSharedWords = (2 * kWarpSize) + (2 * kQueue) + (kTileWords * kPlaneBits / 2);
  Scan scan;
  SeedView table;
  const u64* triples;  // Of gpu/seed_triples.hpp, or both null.
  const u64* ranked;
  MyersView myers;
  int first_key;
  int last_key;
  u32 break_even;  // Candidates at a position.
  u64 most_excess;
  SeedState* state;
  u64* claims;  // A hash set of the suspects, each plus one.
  u32 claim_shift;
  u64* suspects;  // There is room for scan.capacity.
};

constexpr u32 kPackedRowBytes = 64;
constexpr u32 kMaxPackedClasses = 64;

// Rows whose spare bits hold one more row, with classes of 4, 5 or 6 bits.
WM_INLINE constexpr u32 packed_rows(u32 bits) { return bits - 3; }

struct UnpackJob {
  const u32* packed;
  u32* out;
  u32 groups;
  u32 bits;
  u32 examples[kMaxPackedClasses / 4];  // A byte of each class.
};

struct GatherJob {
  struct Part {
    u32 source;
    u32 target;
    u32 size;
  };
  const u8* text;
  u8* out;
  const Part* parts;
  u32 count;
};

}  // namespace warpmatch::gpu
