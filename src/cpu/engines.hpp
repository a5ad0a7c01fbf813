// The CPU's engines. None reads outside the text.
#pragma once

#include <span>

#include "plan/plan.hpp"

namespace warpmatch::cpu {

// One scan: its input, and where its ends go.
struct Scan {
  const u8* text;
  u32 size;
  Range range;
  PatternView patterns;
  std::span<End> ends;
  u64 count = 0;      // Goes on when `ends` is full.
  u64 given_way = 0;  // Bytes that a filter left to a scan.

  WM_INLINE void report(End end) {
    if (count < ends.size()) ends[count] = end;
    ++count;
  }
  // fill(first) writes them, if they fit.
  template <class Fill>
  WM_INLINE void report_many(u64 many, Fill fill) {
    if (count + many <= ends.size()) fill(ends.data() + count);
    count += many;
  }
  // For an end that a filter put within k.
  template <class Table>
  WM_INLINE void report_if_confirmed(const Table& table, End end) {
    end.cost = confirmed_cost(table, patterns, text, end);
    if (end.cost <= table.max_errors) report(end);
  }
};

void run(const LiteralTable& table, Scan& scan);
void run(const SetTable& table, Scan& scan);
void run(const AutomatonTable& table, Scan& scan);
void run(const TextbookTable& table, Scan& scan);
void run(const MyersTable& table, Scan& scan);
void run(const NfaTable& table, Scan& scan);
void run(const SeedTable& table, Scan& scan);

// Reports the ends in `range` of different suspects of a seed table.
void confirm(const SeedTable& table, std::span<const u64> suspects, Range range, Scan& scan);

}  // namespace warpmatch::cpu
