// The single-literal filter: test a few of the pattern's rarest bytes at every position, and compare where all pass.
//
// A CPU loads each probe from its own offset. A GPU has the text in registers, so its probes are adjacent: a key.
// Worst case: text made of the probes, where every position costs a comparison of the whole pattern.
#pragma once

#include <array>

#include "core/key_filter.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

struct LiteralTable {
  static constexpr u32 kMaxProbes = 8;
  struct Probe {
    u32 offset;
    ByteTest test;
  };

  LiteralTable(const Variants& variants, u32 only_variant);

  u32 variant;
  u32 length;

  std::array<Probe, kMaxProbes> probes{};
  u32 probe_count = 2;         // 2, 4 or 8. Those that a short pattern leaves over pass everything.
  bool probes_decide = false;  // Passing them is a match.

  Key key{};
  Key key_mask{};
  u32 key_reach = 0;  // From the key's first byte to the pattern's end.
  bool key_decides = false;
};

}  // namespace warpmatch
