// One literal: each probe is a vector comparison at its own offset (Muła's generic SIMD search, with more probes).
// plan/literal_table.hpp has the idea and the worst case.
#include <bit>

#include "base/isa.hpp"
#include "cpu/takeover.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/literal.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

// False if the filter must give way instead.
HWY_INLINE bool compare_literal(const Literal& literal, cpu::Scan& scan, u32 start, cpu::Allowance& allowance) {
  const u32 agreed = agreement(literal, scan.patterns, {scan.text, scan.size}, start);
  if (!allowance.spend(tuning::kStepsPerComparison + (agreed / tuning::kComparedPerStep), start)) return false;
  if (agreed == literal.length) scan.report({start + literal.length, literal.variant, 0});
  return true;
}

// Returns the first start that is left.
template <u32 kProbes>
u32 probe_starts(const LiteralTable::Entry& entry, cpu::Scan& scan, u32 start, u32 last, cpu::Allowance& allowance) {
  constexpr Bytes kBytes;
  constexpr auto kWidth = static_cast<u32>(hn::MaxLanes(kBytes));
  const Literal& literal = entry.literal;
  const u8* texts[kProbes];
  hn::Vec<Bytes> masks[kProbes];
  hn::Vec<Bytes> values[kProbes];
  for (u32 i = 0; i < kProbes; ++i) {
    texts[i] = scan.text + entry.probes[i].offset;
    masks[i] = hn::Set(kBytes, entry.probes[i].test.mask);
    values[i] = hn::Set(kBytes, entry.probes[i].test.value);
  }
  for (; start + kCacheLine <= last; start += kCacheLine) {
    __builtin_prefetch(scan.text + std::min<u32>(start + tuning::kPrefetchBytes, last), 0, 2);
    u64 bits = 0;
    HWY_UNROLL(4)
    for (u32 at = 0; at < kCacheLine; at += kWidth) {
      auto differences = hn::Zero(kBytes);
      HWY_UNROLL(8)
      for (u32 i = 0; i < kProbes; ++i) {
        differences =
            hn::Or(differences, hn::Xor(hn::And(hn::LoadU(kBytes, texts[i] + start + at), masks[i]), values[i]));
      }
      bits |= bits_of(kBytes, hn::Eq(differences, hn::Zero(kBytes))) << at;
    }
    for (; HWY_UNLIKELY(bits != 0); bits &= bits - 1) {
      const u32 candidate = start + static_cast<u32>(std::countr_zero(bits));
      if (entry.probes_decide) {
        scan.report({candidate + literal.length, literal.variant, 0});
      } else if (!compare_literal(literal, scan, candidate, allowance)) {
        return candidate;
      }
    }
  }
  while (start < last && compare_literal(literal, scan, start, allowance)) ++start;
  return start;
}

void scan_literal(const LiteralTable::Entry& entry, cpu::Scan& scan) {
  const auto probe = entry.probe_count == 2   ? probe_starts<2>
                     : entry.probe_count == 4 ? probe_starts<4>
                                              : probe_starts<LiteralTable::kMaxProbes>;
  cpu::filter_or_give_way(
      entry.fallback.get(), entry.literal.length, entry.literal.length, scan,
      [&](u32 first, u32 last, cpu::Allowance& allowance) { return probe(entry, scan, first, last, allowance); });
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const LiteralTable& table, Scan& scan) {
  for (const LiteralTable::Entry& entry : table.entries) WM_DISPATCH(scan_literal)(entry, scan);
}
}  // namespace warpmatch
#endif
