#include "plan/set_table.hpp"

#include <algorithm>

namespace warpmatch {
namespace {

std::variant<ShuffleFilter, KeyFilter> filter_for(const SetTable& table, bool uses_shuffles) {
  if (uses_shuffles) return ShuffleFilter(table.variants, table.members, table.shortest);
  const KeyShape shape =
      choose_key_shape(table.variants, table.members.size(), table.shortest, tuning::kMostFilterWords);
  return KeyFilter(table.variants, table.members, shape, table.workshop.after(table.trie.bytes()));
}

}  // namespace

SetTable::SetTable(const Variants& all, std::vector<u32> group, bool uses_shuffles, Workshop allowed)
    : variants(all),
      workshop(allowed),
      members(std::move(group)),
      shortest(variants.shortest_of(members)),
      trie(variants, members, shortest, workshop),
      filter(filter_for(*this, uses_shuffles)) {
  const auto* keys = std::get_if<KeyFilter>(&filter);
  const KeyShape whole = key_shape(variants, members.size(), shortest, 1, tuning::kMostFilterWords);
  if ((keys != nullptr ? keys->shape.length : ShuffleFilter::kMaxProbes) < whole.length)
    second_filter.emplace(variants, members, whole, workshop.after(bytes()));
  workshop = workshop.after(bytes());
  fallback = std::make_unique<Fallback>(variants, members, *workshop.reserve);
}

std::uint64_t SetTable::bytes() const {
  const auto* keys = std::get_if<KeyFilter>(&filter);
  return std::span(members).size_bytes() + trie.bytes() + (keys != nullptr ? keys->bytes() : 0) +
         (second_filter ? second_filter->bytes() : 0);
}

AutomatonTable::AutomatonTable(const Variants& variants, std::vector<u32> group, std::size_t most_dense_states,
                               const Workshop& workshop)
    : members(std::move(group)),
      reserve(std::make_unique<Reserve>()),
      fallback(std::make_unique<Fallback>(variants, members, *reserve, most_dense_states)) {
  reserve->granted = subtract_to_zero(workshop.budget.limit(), workshop.used);
  std::ignore = fallback->automata();
}

}  // namespace warpmatch
