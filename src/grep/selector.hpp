// From the ends that a scanner found in flat text to the records that match, and where.
//
// A chunk of whole records may be of any size, so its positions have 64 bits, and it is scanned a window at a time.
// Ends in a record that is settled cost a comparison each.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "grep/matches.hpp"
#include "grep/records.hpp"
#include "grep/rules.hpp"
#include "search/aligner.hpp"
#include "search/end_sorter.hpp"
#include "search/slot.hpp"

namespace warpmatch::grep {

class Selector {
 public:
  static constexpr std::size_t kBytesPerMatch = 64;  // With the room to grow, or to print it.

  Selector(const Plan& plan, const Rules& rules) : plan_(plan), rules_(rules), aligner_(plan) {}

  // Whether a scan could add anything to what `finish` finds by itself.
  [[nodiscard]] bool needs_ends() const;
  [[nodiscard]] bool tries_every_end() const { return !rules_.short_variants.empty(); }

  void begin(const Chunk& chunk, bool needs_matches);
  // The slot's text begins at this byte of the chunk's.
  void look_at(const Slot& slot, std::size_t origin);
  // All ends of a part of the window. Parts come in order.
  void add(std::span<const End> ends, Range part);
  const Selection& finish();

  // Of the chunk's text, and of the window as it is scanned: no end up to here can change anything.
  [[nodiscard]] std::size_t settled() const { return settled_; }
  [[nodiscard]] u32 settled_in_window() const { return to_window(settled_); }
  [[nodiscard]] std::size_t matched() const { return selection_.records.size(); }

 private:
  static constexpr u32 kAnyShort = ~0U;

  [[nodiscard]] std::size_t to_text(u32 position) const;
  [[nodiscard]] u32 to_window(std::size_t position) const;
  [[nodiscard]] bool may_begin_at(std::size_t position, Span record) const;
  [[nodiscard]] bool may_end_at(std::size_t position, Span record) const;
  [[nodiscard]] bool has_empty_match(Span record) const;

  void enter_record(std::size_t position);
  void leave_record();
  void judge(End end, std::size_t position);
  void judge_starts(End end, std::size_t position, const Record& record);
  void accept(End end, Span text);
  void choose_matches();
  void add_empty_matches();

  const Plan& plan_;
  const Rules& rules_;
  EndSorter sorter_;
  Aligner aligner_;
  std::vector<End> ends_;
  std::vector<End> sorted_;

  Records records_;
  std::string_view text_;
  bool needs_matches_ = false;
  bool any_end_settles_ = false;
  Selection selection_;

  const Excerpt* excerpt_ = nullptr;
  std::size_t origin_ = 0;
  std::size_t window_bytes_ = 0;
  std::size_t symbols_before_ = 0;  // Turns a place in the window into a count of symbols,
  std::size_t symbols_owned_ = 0;   // which is this at its last end.

  WholeRecord record_;
  std::optional<u32> record_in_window_;
  bool is_matched_ = false;
  std::size_t settled_ = 0;
  std::vector<Candidate> candidates_;
};

}  // namespace warpmatch::grep
