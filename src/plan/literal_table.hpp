// A few literals, each on its own: test its rarest bytes at every position, and compare where all pass.
//
// A CPU loads each probe from its own offset, in a pass for each literal. A GPU tests several literals' keys in one
// pass. Worst case: text made of the probes, where every position costs a comparison of the whole pattern. A CPU then
// falls back on an automaton, and a GPU is given only literals so short that it need not.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/literal.hpp"
#include "plan/fallback.hpp"

namespace warpmatch {

struct LiteralTable {
  static constexpr u32 kMaxProbes = 8;
  struct Probe {
    u32 offset;
    ByteTest test;
  };
  struct Entry {
    Literal literal{};
    std::array<Probe, kMaxProbes> probes{};
    u32 probe_count = 2;                       // 2, 4 or 8. Those that a short pattern leaves over pass everything.
    bool probes_decide = false;                // Passing them is a match.
    std::unique_ptr<const Fallback> fallback;  // Null unless the literal is plain.
  };

  LiteralTable(const Variants& variants, std::vector<u32> group, const Workshop& workshop);

  [[nodiscard]] std::uint64_t bytes() const { return members.size() * (sizeof(Entry) + sizeof(Fallback)); }

  std::vector<u32> members;
  std::vector<Entry> entries;
};

}  // namespace warpmatch
