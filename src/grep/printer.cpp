#include "grep/printer.hpp"

#include <charconv>

namespace warpmatch::grep {

namespace {

constexpr std::string_view kBeginColour = "\33[";
constexpr std::string_view kColourBegun = "m\33[K";
constexpr std::string_view kEndColour = "\33[m\33[K";
constexpr std::size_t kMostDigits = 20;

const GrepColours& colours_of(const GrepStyle& style) {
  static const GrepColours kNone{"", "", "", "", "", ""};
  return style.colours ? *style.colours : kNone;
}

// Beyond the text's own.
std::size_t room_to_paint(std::string_view colour) {
  return colour.empty() ? 0 : kBeginColour.size() + colour.size() + kColourBegun.size() + kEndColour.size();
}

char* put(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

// `write` takes where to write, and returns the end.
char* paint(char* out, std::string_view colour, auto write) {
  if (colour.empty()) return write(out);
  return put(write(put(put(put(out, kBeginColour), colour), kColourBegun)), kEndColour);
}

char* paint_text(char* out, std::string_view colour, std::string_view text) {
  return paint(out, colour, [&](char* at) { return put(at, text); });
}

}  // namespace

std::string separator_line(const GrepStyle& style) {
  const std::string& colour = colours_of(style).separator;
  const std::string text = style.group_separator.value_or("");
  std::string line(room_to_paint(colour) + text.size() + 1, '\n');
  paint_text(line.data(), colour, text);
  return line;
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
      colours_(colours_of(style_)),
      prefix_room_(path_.size() + (2 * kMostDigits) + room_to_paint(colours_.path) +
                   room_to_paint(colours_.line_number) + room_to_paint(colours_.byte_offset) +
                   (3 * (1 + room_to_paint(colours_.separator)))),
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
    if (style_.line_numbers && counted_ < record.stored.begin)
      line_ += count_byte(Span{counted_, record.stored.begin}.in(chunk_.stored.bytes), line_end_);
    counted_ = records_.are_lines() ? record.stored.end : record.stored.begin;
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
    line_ += records_.are_lines() ? 1 : 0;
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
  const char separator = is_selected ? ':' : '-';
  const std::string_view colour = is_selected ? colours_.match : colours_.context_match;
  const bool shows_matches = rules_.needs_matches && is_selected != rules_.options.invert;
  const std::span<const Span> matches = shows_matches ? matches_in(record) : std::span<const Span>();
  Buffer& printed = parcel_.bytes;
  if (style_.printed == Printed::matches) {
    for (const Span match : matches) {
      char* out = printed.prepare(prefix_room_ + room_to_paint(colour) + match.size() + 1);
      out = paint_text(write_prefix(out, records_.are_lines() ? match.begin : record.stored.begin, separator), colour,
                       match.in(chunk_.text));
      *out = line_end_;
      printed.commit(out + 1);
    }
    return;
  }
  const std::string_view bytes = chunk_.stored.bytes;
  Span rest = record.stored;
  char* out = write_prefix(printed.prepare(prefix_room_ + (matches.size() * room_to_paint(colour)) + rest.size() + 1),
                           rest.begin, separator);
  for (const Span match : matches)
    out = paint_text(put(out, Span{std::exchange(rest.begin, match.end), match.begin}.in(bytes)), colour,
                     match.in(bytes));
  out = put(out, rest.in(bytes));
  if (bytes[rest.end - 1] != line_end_) *out++ = line_end_;
  printed.commit(out);
}

char* Printer::write_prefix(char* out, std::size_t offset, char separator) const {
  const auto write_separator = [&](char* at) { return std::fill_n(at, 1, separator); };
  const auto write_number = [&](std::uint64_t number, std::string_view colour) {
    out = paint(out, colour, [&](char* at) { return std::to_chars(at, at + kMostDigits, number).ptr; });
    out = paint(out, colours_.separator, write_separator);
  };
  if (style_.paths) {
    out = paint_text(out, colours_.path, path_);
    out = style_.nul_after_path ? std::fill_n(out, 1, '\0') : paint(out, colours_.separator, write_separator);
  }
  if (style_.line_numbers) write_number(line_, colours_.line_number);
  if (style_.byte_offsets) write_number(chunk_.stored.offset + offset, colours_.byte_offset);
  return out;
}

}  // namespace warpmatch::grep
