#include "grep/printer.hpp"

#include <array>
#include <charconv>

namespace warpmatch::grep {

void paint(std::string_view text, const GrepStyle& style, std::string GrepColours::* colour, Buffer& out) {
  if (!style.colours || (*style.colours.*colour).empty()) return out.append(text);
  for (const std::string_view part :
       {std::string_view("\33["), {*style.colours.*colour}, {"m\33[K"}, text, {"\33[m\33[K"}})
    out.append(part);
}

Printer::Printer(const Rules& rules, const Chunk& chunk, std::string_view path, const Selection& selection,
                 Parcel& parcel, std::size_t full, std::function<bool()> hand_in)
    : rules_(rules),
      style_(rules.options.style),
      chunk_(chunk),
      records_(chunk, rules.options),
      path_(path == "-" ? style_.label : path),
      selection_(selection),
      parcel_(parcel),
      full_(full),
      hand_in_(std::move(hand_in)),
      line_end_(line_end_of(rules.options)),
      is_bare_(!style_.paths && !style_.line_numbers && !style_.byte_offsets && !rules.needs_matches &&
               style_.printed == Printed::records && !rules.decides_in_order()),
      line_(chunk.stored.first_line + 1) {}

bool Printer::print() {
  const bool invert = rules_.options.invert;
  std::size_t begin = 0;
  for (const auto& [stored, matches_end] : selection_.records) {
    if (!print_selected(invert ? Span{std::exchange(begin, stored.end), stored.begin} : stored)) return false;
  }
  return (!invert || print_selected({begin, records_.size()})) && print_context(records_.size(), true);
}

bool Printer::print_selected(Span run) {
  if (run.size() == 0) return true;
  if (!is_bare_) return print_context(run.begin, false) && print_each(run, true);
  const std::string_view bytes = run.in(chunk_.stored.bytes);
  parcel_.count += rules_.options.invert ? records_.count(run) : 1;
  parcel_.bytes.append(bytes);
  if (bytes.back() != line_end_) parcel_.bytes.push_back(line_end_);
  return true;
}

bool Printer::print_context(std::size_t selected_begin, bool ends_chunk) {
  if (!rules_.has_context) return true;
  Span after{printed_, printed_};
  for (std::uint64_t count = 0; count < rules_.after && after.end < selected_begin; ++count)
    after.end = records_.at(after.end).stored.end;
  Span before{selected_begin, selected_begin};
  for (std::uint64_t count = 0; count < (ends_chunk && chunk_.last ? 0 : rules_.before) && before.begin > after.end;
       ++count)
    before.begin = records_.begin_before(before.begin);
  return print_each(after, false) && print_each(before, false);
}

bool Printer::print_each(Span run, bool is_selected) {
  for (printed_ = run.begin; printed_ < run.end;) {
    const WholeRecord record = records_.at(printed_);
    printed_ = record.stored.end;
    const std::size_t first = parcel_.bytes.size();
    print_record(record, is_selected);
    parcel_.count += is_selected ? 1 : 0;
    if (rules_.decides_in_order()) {
      const std::size_t second = parcel_.bytes.size();
      if (is_selected && rules_.options.max_count && rules_.after > 0) print_record(record, false);
      const std::uint64_t offset = chunk_.stored.offset;
      parcel_.printables.push_back({offset + record.stored.begin, offset + record.stored.end, second - first,
                                    parcel_.bytes.size() - second, is_selected});
    }
    if (parcel_.weight() >= full_ && !hand_in_()) return false;
  }
  return true;
}

std::span<const Span> Printer::matches_in(const WholeRecord& record) {
  const std::vector<Selection::Matched>& matched = selection_.records;
  while (matched_ < matched.size() && matched[matched_].stored.begin < record.stored.begin) ++matched_;
  if (matched_ == matched.size() || matched[matched_].stored.begin != record.stored.begin) return {};
  return std::span(selection_.matches)
      .first(matched[matched_].matches_end)
      .subspan(matched_ == 0 ? 0 : matched[matched_ - 1].matches_end);
}

void Printer::print_record(const WholeRecord& record, bool is_selected) {
  const std::string_view bytes = chunk_.stored.bytes;
  if (style_.line_numbers)
    line_ += count_byte(Span{std::exchange(counted_, record.stored.begin), record.stored.begin}.in(bytes), line_end_);
  const char separator = is_selected ? ':' : '-';
  const auto colour = is_selected ? &GrepColours::match : &GrepColours::context_match;
  const std::span<const Span> matches =
      is_selected != rules_.options.invert ? matches_in(record) : std::span<const Span>();
  Buffer& out = parcel_.bytes;
  if (style_.printed == Printed::matches) {
    for (const Span match : matches) {
      print_prefix(records_.are_lines() ? match.begin : record.stored.begin, separator);
      paint(match.in(chunk_.text), style_, colour, out);
      out.push_back(line_end_);
    }
    return;
  }
  print_prefix(record.stored.begin, separator);
  Span rest = record.stored;
  for (const Span match : matches) {
    out.append(Span{std::exchange(rest.begin, match.end), match.begin}.in(bytes));
    paint(match.in(bytes), style_, colour, out);
  }
  out.append(rest.in(bytes));
  if (bytes[record.stored.end - 1] != line_end_) out.push_back(line_end_);
}

void Printer::print_prefix(std::size_t offset, char separator) {
  if (style_.paths) {
    paint(path_, style_, &GrepColours::path, parcel_.bytes);
    style_.nul_after_path ? parcel_.bytes.push_back('\0')
                          : paint({&separator, 1}, style_, &GrepColours::separator, parcel_.bytes);
  }
  if (style_.line_numbers) print_number(line_, &GrepColours::line_number, separator);
  if (style_.byte_offsets) print_number(chunk_.stored.offset + offset, &GrepColours::byte_offset, separator);
}

void Printer::print_number(std::uint64_t number, std::string GrepColours::* colour, char separator) {
  std::array<char, 20> digits{};
  paint({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr}, style_, colour, parcel_.bytes);
  paint({&separator, 1}, style_, &GrepColours::separator, parcel_.bytes);
}

}  // namespace warpmatch::grep
