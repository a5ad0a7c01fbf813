// The filter before a trie: a blocked Bloom filter (Putze, Sanders and Singler 2007) of the patterns' first bytes.
//
// A key is up to 8 consecutive bytes, less the bits that the alphabet ignores. Eight bases are too few to tell many
// patterns apart, so a DNA key has up to 16, of two bits each, folded into 8 bytes.
//
// Only every stride-th position of the text is looked up, so a pattern has a key at each of its first `stride` offsets.
// A key sets two bits in one word, moved along by its offset. One load thus says which of `stride` starts are possible.
#pragma once

#include "core/words.hpp"

namespace warpmatch {

constexpr u32 kMaxKeyLength = kWordBytes;
constexpr u32 kMaxFoldedKeyLength = 2 * kMaxKeyLength;
constexpr u32 kMaxKeyStride = 4;
constexpr u64 kBaseBits = 0x06 * kEachByte;  // They tell A, C, G and T or U apart.
constexpr int kFoldShift = 3;
constexpr u64 kCaseBits = 0x20 * kEachByte;
constexpr u64 kKeyFactor = 0x9E3779B185EBCA6B;
constexpr int kSecondBitShift = 5;

struct KeyFilterView {
  const u32* words;
  u64 mask;
  u64 far_mask;  // For the second eight bytes.
  u32 shift;     // Turns a hash into the index of a word, on a CPU.
};

// Cheaper than `fold`, and joins a few more bytes. Dropping the bit from every byte would confuse spaces with NULs.
template <class Word>
WM_INLINE Word without_case(Word bytes) {
  return bytes & ~((bytes >> 1) & static_cast<Word>(kCaseBits));
}

WM_INLINE u64 make_key(const KeyFilterView& filter, u64 bytes, u64 far_bytes) {
  return (bytes & filter.mask) | ((far_bytes & filter.far_mask) << kFoldShift);
}

// It reads two words.
WM_INLINE u64 key_at(const KeyFilterView& filter, const u8* bytes, Folding folding) {
  return make_key(filter, folding == Folding::letters ? without_case(load_word(bytes)) : load_word(bytes),
                  folding == Folding::bases ? load_word(bytes + kWordBytes) : 0);
}

WM_INLINE u32 hash_key(u64 key) { return static_cast<u32>((key * kKeyFactor) >> 32); }

WM_INLINE u32 rotate_right(u32 word, u32 by) {
#ifdef __CUDACC__
  return __funnelshift_r(word, word, by);
#else
  return (word >> (by % 32)) | (word << ((0 - by) % 32));
#endif
}

// The bits of a key that lies `stride - 1 - phase` bytes into its pattern.
WM_INLINE u32 filter_bits(u32 hash, u32 phase) {
  return (1U << ((hash + phase) % 32)) | (1U << (((hash >> kSecondBitShift) + phase) % 32));
}

// The word of a hash, among any number of them. Among a power of two, a shift finds the same.
WM_INLINE u32 word_of(u32 hash, u32 words) {
#ifdef __CUDACC__
  return __umulhi(hash, words);
#else
  return static_cast<u32>((u64{hash} * words) >> 32);
#endif
}

// Each of the lowest `stride` bits says whether the key may be there in that phase.
WM_INLINE u32 phases_in(u32 word, u32 hash) {
  return rotate_right(word, hash) & rotate_right(word, hash >> kSecondBitShift);
}

WM_INLINE u32 phases_of(const KeyFilterView& filter, u64 key) {
  const u32 hash = hash_key(key);
  return phases_in(filter.words[hash >> filter.shift], hash);
}

}  // namespace warpmatch
