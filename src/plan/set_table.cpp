#include "plan/set_table.hpp"

#include <algorithm>

namespace warpmatch {
namespace {

std::variant<ShuffleFilter, KeyFilter> filter_for(const SetTable& table, std::span<const u32> members,
                                                  bool uses_shuffles) {
  if (uses_shuffles) return ShuffleFilter(table.variants, members, table.shortest);
  const KeyShape shape = choose_key_shape(table.variants, members.size(), table.shortest, tuning::kMostFilterWords);
  return KeyFilter(table.variants, members, shape, table.workshop.after(table.trie.bytes()));
}

}  // namespace

SetTable::SetTable(const Variants& all, std::span<const u32> members, bool uses_shuffles, Workshop allowed)
    : variants(all),
      workshop(allowed),
      shortest(variants.shortest_of(members)),
      trie(variants, members, shortest, workshop),
      filter(filter_for(*this, members, uses_shuffles)) {
  const auto* keys = std::get_if<KeyFilter>(&filter);
  const KeyShape whole = key_shape(variants, members.size(), shortest, 1, tuning::kMostFilterWords);
  if ((keys != nullptr ? keys->shape.length : ShuffleFilter::kMaxProbes) < whole.length)
    second_filter.emplace(variants, members, whole, workshop.after(bytes()));
  workshop = workshop.after(bytes());
  fallback = std::make_unique<Fallback>(variants, trie.outputs, workshop);
}

std::uint64_t SetTable::bytes() const {
  const auto* keys = std::get_if<KeyFilter>(&filter);
  return trie.bytes() + (keys != nullptr ? keys->bytes() : 0) + (second_filter ? second_filter->bytes() : 0);
}

AutomatonTable::AutomatonTable(const Variants& variants, std::vector<u32> group, std::size_t most_dense_states,
                               const Workshop& workshop)
    : members(std::move(group)), fallback(std::make_unique<Fallback>(variants, members, workshop, most_dense_states)) {
  std::ignore = fallback->automata();
}

}  // namespace warpmatch
