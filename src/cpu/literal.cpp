// One literal: each probe is a vector comparison at its own offset (Muła's generic SIMD search, with more probes).
// plan/literal_table.hpp has the idea and the worst case.
#include <bit>

#include "base/isa.hpp"
#include "cpu/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/literal.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "base/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

// Takes whole vectors of starts in [start, last), and returns the first start that is left.
template <u32 kProbes>
u32 scan_vectors(const LiteralTable& table, cpu::Scan& scan, u32 start, u32 last) {
  constexpr Bytes kBytes;
  constexpr auto kLanes = static_cast<u32>(hn::MaxLanes(kBytes));
  const u8* texts[kProbes];
  hn::Vec<Bytes> masks[kProbes];
  hn::Vec<Bytes> values[kProbes];
  for (u32 i = 0; i < kProbes; ++i) {
    texts[i] = scan.text + table.probes[i].offset;
    masks[i] = hn::Set(kBytes, table.probes[i].test.mask);
    values[i] = hn::Set(kBytes, table.probes[i].test.value);
  }
  for (; start + kLanes <= last; start += kLanes) {
    auto differences = hn::Zero(kBytes);
    HWY_UNROLL(8)
    for (u32 i = 0; i < kProbes; ++i) {
      differences = hn::Or(differences, hn::Xor(hn::And(hn::LoadU(kBytes, texts[i] + start), masks[i]), values[i]));
    }
    for (u64 bits = bits_of(kBytes, hn::Eq(differences, hn::Zero(kBytes))); HWY_UNLIKELY(bits != 0); bits &= bits - 1) {
      const u32 end = start + static_cast<u32>(std::countr_zero(bits)) + table.length;
      table.probes_decide ? scan.report({end, table.variant, 0}) : scan.report_if_equal(table.variant, end);
    }
  }
  return start;
}

void scan_literal(const LiteralTable& table, cpu::Scan& scan) {
  const u32 last = subtract_to_zero(scan.range.to + 1, table.length);
  u32 start = subtract_to_zero(scan.range.from + 1, table.length);
  if (start == last) return;
  switch (table.probe_count) {
    case 2: start = scan_vectors<2>(table, scan, start, last); break;
    case 4: start = scan_vectors<4>(table, scan, start, last); break;
    default: start = scan_vectors<LiteralTable::kMaxProbes>(table, scan, start, last);
  }
  for (; start < last; ++start) scan.report_if_equal(table.variant, start + table.length);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const LiteralTable& table, Scan& scan) { WM_DISPATCH(scan_literal)(table, scan); }
}  // namespace warpmatch
#endif
