// The filter before a trie: a blocked Bloom filter (Putze, Sanders and Singler 2007) of the patterns' first bytes.
//
// A key is up to 8 consecutive bytes, less the bits that the alphabet ignores. Eight bases are too few to tell many
// patterns apart, so a DNA key has up to 16, of two bits each, folded into 8 bytes.
//
// Only every stride-th position of the text is looked up, so a pattern has a key at each of its first `stride` offsets.
// A key sets two bits in one word, moved along by its offset. One load thus says which of `stride` starts are possible.
#pragma once

#include "core/types.hpp"

namespace warpmatch {

constexpr u32 kMaxKeyLength = 8;
constexpr u32 kMaxFoldedKeyLength = 2 * kMaxKeyLength;
constexpr u32 kMaxKeyStride = 4;
constexpr int kFoldShift = 3;
constexpr u32 kKeyLowFactor = 0x9E3779B1U;
constexpr u32 kKeyHighFactor = 0x85EBCA6BU;
constexpr u32 kKeyBitFactor = 0x2545F491U;
constexpr int kFirstBitShift = 27;
constexpr int kSecondBitShift = 22;

// Eight bytes of text, first byte lowest.
struct Key {
  u32 low;
  u32 high;
};

struct KeyFilterView {
  const u32* words;
  Key mask;
  Key far_mask;  // For the second eight bytes.
  u32 shift;     // Turns a hash into the index of a word.
};

WM_INLINE Key halves_of(u64 word) { return {static_cast<u32>(word), static_cast<u32>(word >> 32)}; }

WM_INLINE Key make_key(const KeyFilterView& filter, Key bytes, Key far_bytes) {
  return {(bytes.low & filter.mask.low) | ((far_bytes.low & filter.far_mask.low) << kFoldShift),
          (bytes.high & filter.mask.high) | ((far_bytes.high & filter.far_mask.high) << kFoldShift)};
}

WM_INLINE u32 hash_key(Key key) { return (key.low * kKeyLowFactor) + (key.high * kKeyHighFactor); }

// The bits of a key that lies `stride - 1 - phase` bytes into its pattern.
WM_INLINE u32 filter_bits(u32 hash, u32 phase) {
  const u32 mixed = hash * kKeyBitFactor;
  return (1U << (((mixed >> kFirstBitShift) + phase) % 32)) | (1U << (((mixed >> kSecondBitShift) + phase) % 32));
}

}  // namespace warpmatch
