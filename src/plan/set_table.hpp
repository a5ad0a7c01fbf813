// The tables for a set of literals.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "plan/fallback.hpp"
#include "plan/key_filter.hpp"
#include "plan/shuffle_filter.hpp"
#include "plan/trie.hpp"

namespace warpmatch {

// A filter finds the possible starts, a trie is walked from each, and automata take over if that stops paying.
struct SetTable {
  // The members are plain.
  SetTable(const Variants& all, std::vector<u32> group, bool uses_shuffles, Workshop allowed);

  [[nodiscard]] std::uint64_t bytes() const;

  const Variants& variants;
  Workshop workshop;  // What is left of it.
  std::vector<u32> members;
  u32 shortest;
  Trie trie;
  std::variant<ShuffleFilter, KeyFilter> filter;  // A CPU's. Each GPU makes one that fits it.
  std::optional<KeyFilter> second_filter;         // Of whole keys, if the first filter sees less.
  std::unique_ptr<const Fallback> fallback;
};

// The automata alone.
struct AutomatonTable {
  AutomatonTable(const Variants& variants, std::vector<u32> group, std::size_t most_dense_states,
                 const Workshop& workshop);

  [[nodiscard]] std::uint64_t bytes() const { return fallback->bytes(); }

  std::vector<u32> members;
  std::unique_ptr<Reserve> reserve;  // Of its own, since they are built at once.
  std::unique_ptr<const Fallback> fallback;
};

}  // namespace warpmatch
