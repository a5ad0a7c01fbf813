// What the host hands to each kernel that compares strings. Every pointer is into the GPU's memory.
#pragma once

#include "core/cells.hpp"
#include "core/pairs.hpp"
#include "core/wavefront.hpp"
#include "gpu/kernels/jobs.hpp"

namespace warpmatch::gpu {

// The values of Metric.
constexpr u32 kEdit = 0;
constexpr u32 kHamming = 1;
constexpr u32 kIndel = 2;

// Kernels come in these numbers of planes, and take any fewer that are stored as wide.
constexpr u32 kPlaneShapes[] = {2, 3, 5, 7, 8, 16, 24};
constexpr u32 kLeastCrossPlanes = 5;

constexpr u32 kRowsPerThread = 2 * kCellsPerWord;  // In a systolic chain. More would lengthen its steps.
constexpr u32 kRowsPerWarp = kRowsPerThread * kWarpSize;

struct TablesJob {
  static constexpr u32 kLongest = 1024;

  const u8* codes;
  const Pair* pairs;
  u32* costs;
  u32 count;
};

struct DiagonalsJob {
  const u8* codes;
  const Attempt* attempts;
  Reach* reaches;
  int* rows;  // For each block, two fronts of `front_size`.
  u32 count;
  u32 front_size;
  u32 shift;
  u32 is_indel;
};

struct StripsJob {
  // Each half has the number of the strip that wrote it, from 1, above its 32 differences.
  using TaggedSteps = Steps<u64>;

  struct Table {
    Course rows;
    Course columns;
    Band band;
    u64 first_word;  // Of its edge.
  };

  struct Strip {
    u32 table;
    u32 index;
  };

  const u8* codes;
  const Table* tables;
  const Strip* strips;  // Each after the one above it.
  TaggedSteps* edges;   // Cleared.
  u32* next_strip;      // Cleared.
  u32 count;
};

struct CrossJob {
  static constexpr u32 kTileRows = 32;
  static constexpr u32 kControlWords = 4;

  // Shared memory.
  static WM_INLINE constexpr u32 words_per_row(u32 planes) { return digit_count(planes) << digit_bits(planes); }
  static WM_INLINE constexpr u32 shared_words(u32 planes) {
    return kControlWords + (kTileRows * (1 + words_per_row(planes)));
  }

  struct Counters {
    u64 links;  // Goes on when there is no more room.
    u32 next_share;
  };

  const u8* codes;
  const Segment* left;
  const Segment* right;
  const Bundle* bundles;
  const Route* routes;  // For each block of left strings.
  const u32* limits;
  u32 left_count;
  u32 right_count;
  u32 parts;  // A share is a block of left strings and every `parts`th bundle.
  u32 shares;
  u32 longest_left;
  u32* symbols;      // For each block, column and thread,
  Steps<u32>* edge;  // and likewise if a right string has more than one tile.
  Counters* counters;

  Partners partners;
  u32 top;
  u64* keys;  // With `top`: for each left string and part.
  Link* links;
  u64 capacity;
  u32* matrix;
  u32 first_row;
  u64 row_size;
};

}  // namespace warpmatch::gpu
