// A chunk's selected records and their context, as GNU grep prints them.
//
// What depends on other chunks is printed in case it is needed: the first and last records as context, and under a
// maximum each selected one also as context. GrepOutput then picks from those, in order.
#pragma once

#include <functional>

#include "grep/selector.hpp"
#include "search/output.hpp"

namespace warpmatch::grep {

// The group separator and its line end.
std::string separator_line(const GrepStyle& style);

class Printer {
 public:
  // `hand_in` is called when the parcel is full. False from it ends the printing.
  Printer(const Rules& rules, const Chunk& chunk, std::string_view path, const Selection& selection, Parcel& parcel,
          std::size_t full, std::function<bool()> hand_in);

  // False if it was ended.
  bool print();

 private:
  // Of whole records.
  bool print_selected(Span run);
  bool print_context(std::size_t selected_begin, bool ends_chunk);
  bool print_each(Span run, bool is_selected);
  void print_record(const WholeRecord& record, bool is_selected);
  char* write_prefix(char* out, std::size_t offset, char separator) const;
  std::span<const Span> matches_in(const WholeRecord& record);

  const Rules& rules_;
  const GrepStyle& style_;
  const Chunk& chunk_;
  const Records records_;
  const std::string_view path_;
  const Selection& selection_;
  Parcel& parcel_;
  const std::size_t full_;
  const std::function<bool()> hand_in_;
  const char line_end_;
  const GrepColours& colours_;
  const std::size_t prefix_room_;
  const bool is_bare_;  // Records are printed as they are, so a run of them is one copy.

  std::size_t printed_ = 0;  // Stored bytes that have been passed.
  std::size_t matched_ = 0;  // Matched records that have been.
  std::size_t counted_ = 0;  // Stored bytes whose lines have been counted.
  std::uint64_t line_;       // The number of the one that begins there.
};

}  // namespace warpmatch::grep
