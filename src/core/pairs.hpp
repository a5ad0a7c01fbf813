// Strings that are compared, and which pairs of them are kept.
#pragma once

#include "core/types.hpp"

namespace warpmatch {

constexpr u32 kNoLimit = 0x7FFFFFFE;  // Above any cost, and leaves room to add one.
constexpr u32 kCodePadding = 64;      // Bytes that may be read after the last symbol.

// Symbols are numbered densely, in as few bit planes as they need, and are stored in 1, 2 or 4 bytes.
WM_INLINE constexpr u32 code_shift(u32 planes) { return planes <= 8 ? 0 : planes <= 16 ? 1 : 2; }

// Tables of matching rows are indexed by a digit of the symbol's number, and the rows of all its digits intersected.
WM_INLINE constexpr u32 digit_bits(u32 planes) { return planes < 8 ? planes : 4; }
WM_INLINE constexpr u32 digit_count(u32 planes) { return (planes + digit_bits(planes) - 1) / digit_bits(planes); }

WM_INLINE u32 code_at(const u8* codes, u32 shift, u64 index) {
  if (shift == 0) return codes[index];
  return shift == 1 ? reinterpret_cast<const unsigned short*>(codes)[index]
                    : reinterpret_cast<const u32*>(codes)[index];
}

// In symbols, among those of all strings.
struct Segment {
  u64 begin;
  u32 size;
  u32 index;  // Of the string in its list.
};

// Any cost above the limit may stand for another above it.
struct Pair {
  Segment first;
  Segment second;
  u32 limit;
};

// A string as it is swept: forwards or backwards, after `pad` symbols 0. The same pad before both changes no cost.
struct Course {
  u64 begin;
  u32 size;
  u32 pad;
  u32 is_reversed;

  // Past the end, it is 0 too.
  [[nodiscard]] WM_INLINE u32 at(const u8* codes, u32 shift, u32 position) const {
    const u32 offset = position - pad;
    return offset < size ? code_at(codes, shift, begin + (is_reversed != 0 ? size - 1 - offset : offset)) : 0;
  }
};

WM_INLINE u32 gap_between(u32 one, u32 other) { return one > other ? one - other : other - one; }

struct Link {
  u32 left;
  u32 right;
  u32 cost;
};

// Which right strings a left one is compared with. The last two are for a list that is joined with itself.
enum class Partners : u8 { all, later, others };

WM_INLINE bool are_partners(Partners partners, u32 left, u32 right) {
  return partners == Partners::all || right > left || (partners == Partners::others && right != left);
}

// What a ratio is taken of.
WM_INLINE u32 ratio_length(bool is_indel, u32 one, u32 other) {
  return is_indel ? one + other : one > other ? one : other;
}

// The best links of one left string, in a heap with the worst on top. A lower key is better.
struct Best {
  static constexpr u64 kNone = ~u64{0};

  static WM_INLINE u64 key_of(u32 cost, u32 right) { return (u64{cost} << 32) | right; }

  // The key must be below keys[0]. All begin as kNone.
  WM_INLINE void replace_worst(u64 key) const {
    u64 slot = 0;
    for (u64 child = 1; child < count; slot = child, child = (2 * child) + 1) {
      if (child + 1 < count && keys[child + 1] > keys[child]) ++child;
      if (keys[child] <= key) break;
      keys[slot] = keys[child];
    }
    keys[slot] = key;
  }

  u64* keys;
  u32 count;
};

// Right strings that are compared at once, one to a bit. They are neighbours in the order of sizes.
struct Bundle {
  u32 shortest;
  u32 longest;
  u32 first_index;
  u32 last_index;

  [[nodiscard]] WM_INLINE u32 least_cost(u32 size) const {
    return size < shortest ? shortest - size : size > longest ? size - longest : 0;
  }
  // The greatest cost with which a member could beat this key of `Best`; or -1.
  [[nodiscard]] WM_INLINE i64 most_to_beat(u64 key) const {
    return static_cast<i64>(key >> 32) - (static_cast<u32>(key) > first_index ? 0 : 1);
  }
};

// The bundles [from, to) that some left strings may need. Those nearest in size come first, so that a limit falls soon.
struct Route {
  u32 from;
  u32 nearest;
  u32 to;

  [[nodiscard]] WM_INLINE u32 steps() const { return to - from; }
  [[nodiscard]] WM_INLINE u32 at(u32 step) const {
    const u32 both_ways = 2 * (nearest - from < to - nearest ? nearest - from : to - nearest);
    if (step < both_ways) return step % 2 == 0 ? nearest + (step / 2) : nearest - 1 - (step / 2);
    return nearest - from < to - nearest ? from + step : to - 1 - step;
  }
};

}  // namespace warpmatch
