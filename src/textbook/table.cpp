#include "textbook/table.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace warpmatch {
namespace {

constexpr std::size_t kRowCells = 256;

// Returns the state that the symbols lead to.
u32 insert(TextbookTable& table, std::span<const u8> symbols) {
  u32 state = 0;
  for (const u8 symbol : symbols) {
    const std::size_t cell = (state * kRowCells) + symbol;
    if (table.rows[cell] == 0) {
      table.rows[cell] = static_cast<u32>(table.first_outputs.size());
      table.rows.resize(table.rows.size() + kRowCells);
      table.first_outputs.push_back(0);
    }
    state = table.rows[cell];
  }
  return state;
}

// For each byte, the distance from its last match among the symbols to the place just after them.
void append_shifts(TextbookTable& table, PatternView patterns, std::span<const u8> symbols) {
  for (std::size_t byte = 0; byte < kRowCells; ++byte) {
    std::size_t through = symbols.size();
    while (through > 0 && !matches(patterns, static_cast<u8>(byte), symbols[through - 1])) --through;
    table.rows.push_back(static_cast<u32>(symbols.size() - through) + 1);
  }
}

}  // namespace

TextbookTable::TextbookTable(Textbook chosen, PatternView patterns, std::vector<u32> group,
                             const std::function<void(std::uint64_t)>& require)
    : method(chosen), members(std::move(group)), rows(method == Textbook::pfac ? kRowCells : 0), first_outputs(1) {
  for (u32 member = 0; member < members.size(); ++member) {
    const std::span symbols(symbols_of(patterns, members[member]), length_of(patterns, members[member]));
    longest = std::max(longest, static_cast<u32>(symbols.size()));
    if (method == Textbook::brute_force) continue;
    // A vector that grows is there twice for a moment.
    require(2 * (bytes() + ((method == Textbook::pfac ? symbols.size() : 1) * kRowCells * sizeof(u32))));
    if (method == Textbook::pfac) {
      const u32 state = insert(*this, symbols);
      next_outputs.push_back(std::exchange(first_outputs[state], member + 1));
    } else {
      append_shifts(*this, patterns, symbols.first(symbols.size() - (method == Textbook::horspool ? 1 : 0)));
    }
  }
}

}  // namespace warpmatch
