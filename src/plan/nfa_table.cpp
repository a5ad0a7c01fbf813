#include "plan/nfa_table.hpp"

#include <algorithm>
#include <array>

#include "plan/tuning.hpp"

namespace warpmatch {

NfaTable::NfaTable(const Variants& variants, std::vector<u32> group, u32 errors, bool has_gaps)
    : members(std::move(group)),
      max_errors(errors),
      hamming(!has_gaps),
      sets_of_byte(std::size_t{256} * kMaxByteSets / kSetsPerTable) {
  constexpr u8 kUnseen = 0xFF;
  std::array<u8, 256> set_of_symbol{};
  set_of_symbol.fill(kUnseen);
  u32 symbols_seen = 0;
  for (const u32 variant : members) {
    const u32 scanned = std::min<u32>(variants.length(variant), tuning::kLeastScannedLength);
    for (const u8 symbol : variants[variant].last(scanned)) {
      u8& set = set_of_symbol[symbol];
      if (set == kUnseen) {
        set = static_cast<u8>(symbols_seen++ % kMaxByteSets);
        for (u32 byte = 0; byte < 256; ++byte) {
          const bool is_in_set = matches(variants.view(), static_cast<u8>(byte), symbol);
          sets_of_byte[(set / kSetsPerTable * 256) + byte] |= static_cast<u8>(u32{is_in_set} << (set % kSetsPerTable));
        }
      }
      rows.push_back(set);
    }
    offsets.push_back(static_cast<u32>(rows.size()));
    longest = std::max(longest, scanned);
  }
  sets = std::min(symbols_seen, kMaxByteSets);
  shares_sets = symbols_seen > kMaxByteSets;
}

}  // namespace warpmatch
