// Building the trie of core/trie.hpp, in parallel and in time linear in the patterns' bytes.
#pragma once

#include <span>

#include "base/huge_pages.hpp"
#include "core/trie.hpp"
#include "plan/variants.hpp"
#include "plan/workshop.hpp"

namespace warpmatch {

struct Trie {
  // The members are plain, and none is shorter than `shortest`.
  Trie(const Variants& variants, std::span<const u32> members, u32 shortest, const Workshop& workshop);

  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] TrieView view() const;

  HugeVector<TrieNode> nodes;
  HugeVector<unsigned short> rows;
  HugeVector<u32> first_outputs;
  HugeVector<u32> outputs;
  TrieView shape{};  // Its pointers are left to `view`.
};

}  // namespace warpmatch
