#include "cpu/takeover.hpp"

#include "base/machine.hpp"

namespace warpmatch::cpu {

bool Allowance::renew(u32 position) {
  if (fallback_ != nullptr && position > position_)
    steps_ +=
        static_cast<i64>(fallback_->break_even() * static_cast<float>(position - std::exchange(position_, position)));
  if (steps_ >= 0) return true;
  const auto wasted = static_cast<u64>(advance_ - steps_);
  steps_ = advance_;
  return fallback_ == nullptr || fallback_->tolerates(wasted);
}

void run_automata(const Fallback& fallback, u32 start, u32 to, Scan& scan) {
  const std::span<const Automaton> automata = fallback.automata();
  const double began = now();
  Scan local = scan;  // Whose count can stay in a register.
  for (const Automaton& automaton : automata)
    run_automaton(automaton.view(), scan.text, start, {scan.range.from, to}, local);
  scan.count = local.count;
  fallback.note_speed(to - start, now() - began);
}

void run(const AutomatonTable& table, Scan& scan) {
  run_automata(*table.fallback, subtract_to_zero(scan.range.from + 1, table.fallback->longest()), scan.range.to, scan);
}

}  // namespace warpmatch::cpu
