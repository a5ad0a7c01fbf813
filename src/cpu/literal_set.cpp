// Many literals: a filter marks the possible starts in each block of text, and a batch of them is walked down the trie.
#include <array>
#include <bit>

#include "base/isa.hpp"
#include "cpu/takeover.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/literal_set.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"
#include "cpu/start_tests-inl.hpp"
#include "cpu/walks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

struct Marked {
  u64 bits;
  u32 block;
};

// Takes one bit of each block in a round, which leaves one branch to guess for a round and not for a block.
template <class Test>
HWY_INLINE u32* list_starts(std::span<Marked> marked, u32* out) {
  while (!marked.empty()) {
    std::size_t kept = 0;
    for (const auto [bits, block] : marked) {
      *out++ = block + Test::start_of(static_cast<u32>(std::countr_zero(bits)));
      marked[kept] = {bits & (bits - 1), block};
      kept += (bits & (bits - 1)) != 0 ? 1 : 0;
    }
    marked = marked.first(kept);
  }
  return out;
}

// Keeps the starts whose own keys pass too, which costs a tenth of a walk.
HWY_NOINLINE u32* refine(const KeyFilter& keys, Folding folding, const u8* text, std::span<u32> starts) {
  const KeyFilterView filter = keys.view();
  u32* kept = starts.data();
  for (const u32 start : starts) {
    *kept = start;
    kept += phases_of(filter, key_at(filter, text + start, folding)) & 1;
  }
  return kept;
}

// Returns the first start that is left.
template <class Test, class Filter>
u32 filter_starts(const SetTable& table, cpu::Scan& scan, u32 start, u32 last, cpu::Allowance& allowance) {
  const Test test(std::get<Filter>(table.filter));
  const u8* const text = scan.text;
  const u32 last_whole = std::min(last, subtract_to_zero(scan.size, kTestOverreach));
  Walks walks(table.trie.view(), scan, allowance);
  std::array<Marked, Walks::kMostStarts / kTestedStarts> marked;  // NOLINT(*-member-init)
  std::array<u32, Walks::kMostStarts> starts;                     // NOLINT(*-member-init)
  while (start < last) {
    const u32 limit = std::min(last, start + Walks::kMostStarts);
    std::size_t count = 0;
    u32 block = start;
    for (; block + kTestedStarts <= std::min(limit, last_whole); block += kTestedStarts) {
      __builtin_prefetch(text + std::min<u32>(block + tuning::kPrefetchBytes, last), 0, 2);
      const u64 bits = test(text + block);
      marked[count] = {bits, block};
      count += bits != 0 ? 1 : 0;
    }
    u32* end = list_starts<Test>(std::span(marked).first(count), starts.data());
    if (table.second_filter) end = refine(*table.second_filter, table.variants.folding(), text, {starts.data(), end});
    while (block < limit) *end++ = block++;
    if (end != starts.data() && !walks.from({starts.data(), end}, limit)) break;
    start = limit;
  }
  return start;
}

template <Folding kFolding>
auto filter_by_keys(u32 stride) {
  return stride == 1   ? filter_starts<KeyTest<kFolding, 1>, KeyFilter>
         : stride == 2 ? filter_starts<KeyTest<kFolding, 2>, KeyFilter>
                       : filter_starts<KeyTest<kFolding, kMaxKeyStride>, KeyFilter>;
}

auto choose_filter(const SetTable& table) {
  if (const auto* shuffles = std::get_if<ShuffleFilter>(&table.filter)) {
    return shuffles->probe_count == 3 ? filter_starts<ShuffleTest<3>, ShuffleFilter>
                                      : filter_starts<ShuffleTest<ShuffleFilter::kMaxProbes>, ShuffleFilter>;
  }
  const u32 stride = std::get<KeyFilter>(table.filter).shape.stride;
  switch (table.variants.folding()) {
    case Folding::none: return filter_by_keys<Folding::none>(stride);
    case Folding::letters: return filter_by_keys<Folding::letters>(stride);
    default: return filter_by_keys<Folding::bases>(stride);
  }
}

void scan_literal_set(const SetTable& table, cpu::Scan& scan) {
  const auto filter = choose_filter(table);
  cpu::filter_or_give_way(
      table.fallback.get(), table.shortest, table.fallback->longest(), scan,
      [&](u32 first, u32 last, cpu::Allowance& allowance) { return filter(table, scan, first, last, allowance); });
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const SetTable& table, Scan& scan) { WM_DISPATCH(scan_literal_set)(table, scan); }
}  // namespace warpmatch
#endif
