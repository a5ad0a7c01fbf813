// What the host hands to each kernel. Every pointer is into the GPU's memory.
#pragma once

#include "core/key_filter.hpp"
#include "core/myers.hpp"
#include "core/symbols.hpp"
#include "core/types.hpp"

namespace warpmatch::gpu {

constexpr u32 kWarpSize = 32;
constexpr u32 kBlockBytes = 16;  // Text is loaded in aligned blocks of this size.

struct Scan {
  const u8* text;
  u32 size;
  Range range;
  PatternView patterns;
  u64* count;  // Goes on when `ends` is full.
  End* ends;
  u32 capacity;  // 0: only count.
};

struct LiteralJob {
  Scan scan;
  u32 first_key;  // Keys begin in [first_key, last_key).
  u32 last_key;
  u32 variant;
  Key key;
  Key mask;
  u32 reach;
  u32 key_decides;
};

struct LiteralSetJob {
  static constexpr u32 kQueuePerWarp = 2 * kWarpSize;
  Scan scan;
  u32 first_key;
  u32 last_key;
  KeyFilterView table;
};

struct MyersJob {
  static constexpr u32 kStride = 2 * kBlockBytes;  // A stretch is a whole number of these.
  Scan scan;
  MyersView table;
  u32 stretch;  // Ends that a thread owns.
  u32 tiles;    // Thread blocks that it takes to cover the range once.
  Deltas* scratch;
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
