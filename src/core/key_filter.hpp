// The tables of the multi-literal filter: a blocked Bloom filter (Putze, Sanders and Singler 2007) over hash buckets.
//
// Each variant is known by a key: up to 8 of its consecutive bytes, less the bits that its alphabet ignores.
// Eight bases are too few to tell many patterns apart, so a DNA key has up to 16, of two bits each, folded into 8
// bytes. A key sets two bits in one word of the filter, so a position of the text costs one load. Word and bucket are
// the top bits of one hash, which lets a device with little shared memory halve the filter by OR-ing neighbouring
// words.
#pragma once

#include "core/types.hpp"

namespace warpmatch {

constexpr u32 kMaxKeyLength = 8;
constexpr u32 kMaxFoldedKeyLength = 2 * kMaxKeyLength;
constexpr int kFoldShift = 3;
constexpr u32 kKeyLowFactor = 0x9E3779B1U;
constexpr u32 kKeyHighFactor = 0x85EBCA6BU;
constexpr int kKeyMixShift = 15;
constexpr int kFirstBitShift = 4;
constexpr int kSecondBitShift = 9;

// Eight bytes of text, first byte lowest.
struct Key {
  u32 low;
  u32 high;
};

struct alignas(16) KeyEntry {
  Key key;
  u32 variant;
  u32 reach;  // From the key's first byte to the variant's end.
};

struct KeyFilterView {
  const u32* filter;
  const u32* buckets;  // Bucket b is entries[buckets[b] .. buckets[b + 1]).
  const KeyEntry* entries;
  Key mask;
  Key far_mask;  // For the second eight bytes.
  u32 filter_shift;
  u32 bucket_shift;
};

// The eight bytes at text[position]. Bytes outside the text read as 0.
WM_INLINE Key read_key(const u8* text, u32 size, u32 position) {
  u64 bytes = 0;
  for (u32 i = 0; i < kMaxKeyLength; ++i) {
    if (position + i < size) bytes |= u64{text[position + i]} << (8 * i);
  }
  return {static_cast<u32>(bytes), static_cast<u32>(bytes >> 32)};
}

WM_INLINE Key make_key(const KeyFilterView& table, Key bytes, Key far_bytes) {
  return {(bytes.low & table.mask.low) | ((far_bytes.low & table.far_mask.low) << kFoldShift),
          (bytes.high & table.mask.high) | ((far_bytes.high & table.far_mask.high) << kFoldShift)};
}

WM_INLINE Key key_at(const KeyFilterView& table, const u8* text, u32 size, u32 position) {
  return make_key(table, read_key(text, size, position),
                  table.far_mask.low != 0 ? read_key(text, size, position + kMaxKeyLength) : Key{});
}

WM_INLINE u32 hash_key(Key key) {
  const u32 mixed = key.low * kKeyLowFactor;
  return ((mixed ^ (mixed >> kKeyMixShift)) + key.high) * kKeyHighFactor;
}

WM_INLINE u32 filter_bits(u32 hash) {
  return (1U << ((hash >> kFirstBitShift) & 31)) | (1U << ((hash >> kSecondBitShift) & 31));
}

// Calls visit(variant, end) for each variant with the key found at `position`, if `range` owns that end.
template <class Visit>
WM_INLINE void visit_bucket(const KeyFilterView& table, Key key, u32 position, Range range, Visit visit) {
  const u32 bucket = hash_key(key) >> table.bucket_shift;
  const u32 last = table.buckets[bucket + 1];
  for (u32 index = table.buckets[bucket]; index < last; ++index) {
    const KeyEntry entry = table.entries[index];
    if (entry.key.low == key.low && entry.key.high == key.high && owns(range, position + entry.reach)) {
      visit(entry.variant, position + entry.reach);
    }
  }
}

}  // namespace warpmatch
