// Failureless Aho-Corasick (PFAC; Lin and others 2013): a walk down the patterns' trie from each possible start.
//
// The top is dense: a hash of a pattern's first bytes picks its root, and roots that several keys share simply branch.
// Below, paths without a branch are one node, and a node's children lie side by side, as in CSR. A node holds the first
// bytes of its label and of up to eight children, so most steps cost one load. Every step runs the same instructions,
// which lets a CPU overlap many walks and a warp keep all its lanes busy.
// Worst case: every start walks a whole pattern. Steps are therefore counted, and core/automaton.hpp takes over.
#pragma once

#include "core/words.hpp"

namespace warpmatch {

constexpr u32 kStepBytes = kWordBytes - 1;  // Of a label. The word's next byte picks the child.
constexpr u32 kLongLabel = 64;              // Is compared by a faster way than steps.
constexpr u64 kWideNode = u64{1} << 63;
constexpr u32 kCasedEnd = 1U << 31;

struct alignas(32) TrieNode {
  u64 label;  // Its first kStepBytes, after the byte that led here; and kWideNode.
  // Each child's byte, and then the first again. A wide node has a row instead: see `wide_branches`.
  u64 branches;
  u32 length;    // Of the label.
  u32 spelling;  // Where the whole label is.
  u32 children;  // The first, or 0.
  u32 ends;      // How many variants end here; and kCasedEnd.
};

// The row's cells stand for the bytes from `first_byte` on.
WM_INLINE u64 wide_branches(u32 row, u32 first_byte, u32 cells) {
  return row | (u64{first_byte} << 32) | (u64{cells} << 48);
}

struct TrieView {
  const TrieNode* nodes;
  const unsigned short* rows;  // A child's rank plus one, or 0. The first cell belongs to no row.
  const u32* first_outputs;    // Of each node.
  const u32* outputs;          // Variants.
  const u8* spellings;
  u64 key_mask;
  u32 root_shift;
  // Variants that mind case, among others that do not, have a second trie, whose roots begin here. In the first they
  // only mark their ends with kCasedEnd, which says that the second is worth a walk.
  u32 cased_roots;
  Folding folding;  // Of the first trie.
};

struct Walk {
  u32 node;
  u32 position;  // Of the next byte of text.
  u32 done;      // Bytes of the node's label that are behind it.
};

// The word is folded.
WM_INLINE u32 root_of(const TrieView& trie, u64 first_word) {
  constexpr u64 kFactor = 0x9E3779B97F4A7C15;
  return static_cast<u32>(((first_word & trie.key_mask) * kFactor) >> trie.root_shift);
}

struct Step {
  u32 ends;  // Those of the node that was left, if it matched up to an `end` that the range owns.
  u32 end;
  bool goes_on;
  bool is_in_long_label;  // With kLongLabel bytes or more to go.
};

// `word` is the folded text at the walk's position. Bitwise operators keep a CPU from branching.
// NOLINTBEGIN(readability-implicit-bool-conversion)
WM_INLINE Step step(const TrieView& trie, Walk& walk, u64 word, Range range) {
  const TrieNode& stored = trie.nodes[walk.node];
  const TrieNode node = stored;
#ifdef __CUDACC__
  const u64 label = walk.done == 0 ? node.label : load_word(trie.spellings + node.spelling + walk.done);
#else
  const u8* const labels[2]{reinterpret_cast<const u8*>(&stored.label), trie.spellings + node.spelling + walk.done};
  const u64 label = load_word(labels[walk.done != 0]);
#endif
  const u32 left = node.length - walk.done;
  const u32 taken = left < kStepBytes ? left : kStepBytes;
  const bool agrees = (((word ^ label) & first_bytes(taken)) == 0) & (walk.position + left <= range.to);
  const u32 whole = 0U - u32{left <= kStepBytes};

  const auto byte = static_cast<u32>(word >> (8 * taken)) & 0xFF;
  const u64 others = node.branches ^ (byte * kEachByte);
  const u64 found = (others - kEachByte) & ~others & kTopBits;
  u32 rank = (first_byte_index(found) + 1) & (0U - u32{found != 0});
  if ((node.label & kWideNode) != 0) {
    const u32 cell = byte - (static_cast<u32>(node.branches >> 32) & 0xFF);
    rank = trie.rows[cell < (node.branches >> 48) ? static_cast<u32>(node.branches) + cell : 0];
  }

  const u32 end = walk.position + taken;
  const bool goes_on = agrees & ((whole == 0) | ((rank != 0) & (node.children != 0)));
  walk = {((node.children + rank - 1) & whole) | (walk.node & ~whole), end - whole, (walk.done + kStepBytes) & ~whole};
  return {node.ends & whole & (0U - (u32{agrees} & u32{end > range.from})), end, goes_on,
          static_cast<bool>(agrees & (left >= kLongLabel + kStepBytes))};
}
// NOLINTEND(readability-implicit-bool-conversion)

template <class Sink>
WM_INLINE void report_node(const TrieView& trie, u32 node, u32 ends, u32 end, Sink& sink) {
  ends &= ~kCasedEnd;
  sink.report_many(ends, [&](End* out) {
    WM_NO_UNROLL
    for (u32 i = 0; i < ends; ++i) out[i] = {end, trie.outputs[trie.first_outputs[node] + i], 0};
  });
}

}  // namespace warpmatch
