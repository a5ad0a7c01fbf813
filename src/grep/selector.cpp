#include "grep/selector.hpp"

#include "base/characters.hpp"

namespace warpmatch::grep {
namespace {

bool begins_with_word(std::string_view text) {
  if (text.empty()) return false;
  if (const auto byte = static_cast<u8>(text.front()); byte < 0x80) return is_word_character(byte);
  const Decoded decoded = decode_utf8(text);
  return decoded.length > 0 && is_word_character(decoded.code_point);
}

bool ends_with_word(std::string_view text) {
  if (text.empty()) return false;
  if (const auto byte = static_cast<u8>(text.back()); byte < 0x80) return is_word_character(byte);
  std::size_t length = 1;
  while (length < std::min(text.size(), kLongestCodePoint) && !begins_code_point(text[text.size() - length])) ++length;
  const Decoded decoded = decode_utf8(text.substr(text.size() - length));
  return decoded.length == length && is_word_character(decoded.code_point);
}

}  // namespace

bool Selector::needs_ends() const {
  return !rules_.set && (!rules_.matches_empty_text || rules_.options.extent != Extent::anywhere || needs_matches_);
}

void Selector::begin(const Chunk& chunk, bool needs_matches) {
  records_ = Records(chunk, rules_.options);
  text_ = chunk.text;
  needs_matches_ = needs_matches;
  any_end_settles_ = !needs_matches && rules_.options.extent == Extent::anywhere && plan_.ends_are_hits() &&
                     records_.are_lines() && !rules_.options.nul_ends_lines && !plan_.may_match_line_ends;
  selection_.records.clear();
  selection_.matches.clear();
  candidates_.clear();
  record_ = {};
  is_matched_ = false;
  settled_ = 0;
}

void Selector::look_at(const Slot& slot, std::size_t origin) {
  const Chunk& scanned = slot.scanned();
  excerpt_ = slot.excerpt();
  origin_ = origin;
  window_bytes_ = slot.chunk().text.size();
  symbols_before_ = symbols_owned_ - scanned.from;
  symbols_owned_ = symbols_before_ + scanned.to;
  record_in_window_.reset();
  aligner_.reset(scanned.text, excerpt_ != nullptr ? excerpt_->wide_text() : nullptr, nullptr);
}

std::size_t Selector::to_text(u32 position) const {
  return origin_ + (excerpt_ != nullptr ? excerpt_->source_position(0, position) : position);
}

u32 Selector::to_window(std::size_t position) const {
  const auto within = static_cast<u32>(std::min(subtract_to_zero(position, origin_), window_bytes_));
  return excerpt_ != nullptr ? excerpt_->symbols_through(within) : within;
}

bool Selector::may_begin_at(std::size_t position, Span record) const {
  if (rules_.options.extent == Extent::word) return !ends_with_word(Span{record.begin, position}.in(text_));
  return rules_.options.extent == Extent::anywhere || position == record.begin;
}

bool Selector::may_end_at(std::size_t position, Span record) const {
  if (rules_.options.extent == Extent::word) return !begins_with_word(Span{position, record.end}.in(text_));
  return rules_.options.extent == Extent::anywhere || position == record.end;
}

bool Selector::has_empty_match(Span record) const {
  if (rules_.options.extent != Extent::word) return may_end_at(record.begin, record);
  for (std::size_t at = record.begin;;
       at += std::max<std::size_t>(decode_utf8(Span{at, record.end}.in(text_)).length, 1)) {
    if (may_end_at(at, record) && may_begin_at(at, record)) return true;
    if (at == record.end) return false;
  }
}

void Selector::add(std::span<const End> ends, Range part) {
  if (tries_every_end()) {
    ends_.assign(ends.begin(), ends.end());
    for (u32 position = part.from; position < part.to;) ends_.push_back({++position, kAnyShort, 0});
    ends = ends_;
  }
  sorter_.sort(ends, sorted_);
  for (const End end : sorted_) {
    const std::size_t position = to_text(end.position);
    if (position <= settled_) continue;
    if (position > record_.text_next) enter_record(position);
    if (position > record_.text.end || !may_end_at(position, record_.text)) continue;
    if (end.variant != kAnyShort) {
      any_end_settles_ ? accept(end, {}) : judge(end, position);
      continue;
    }
    // A whole record is at most twice as long as a short variant that it is close to.
    const std::size_t longest = 2 * kLongestCodePoint * plan_.options.max_errors;
    if (rules_.options.extent == Extent::record && record_.text.size() > longest) continue;
    for (auto variant = rules_.short_variants.begin(); variant != rules_.short_variants.end() && position > settled_;
         ++variant)
      judge({end.position, *variant, 0}, position);
  }
}

void Selector::enter_record(std::size_t position) {
  leave_record();
  record_ = records_.around(position - 1);
  record_in_window_.reset();
}

void Selector::leave_record() {
  if (!std::exchange(is_matched_, false) || !needs_matches_) return;
  choose_matches();
  selection_.records.back().matches_end = selection_.matches.size();
}

void Selector::judge(End end, std::size_t position) {
  if (!record_in_window_) record_in_window_ = to_window(record_.text.begin);
  const Record record{.begin = *record_in_window_, .end = end.position};
  const u32 limit = plan_.options.max_errors;
  const u32 length = plan_.variants.length(end.variant);
  if (end.position - record.begin + plan_.most_gaps() < length) return;
  if (!plan_.has_gaps()) {
    if (plan_.costs_are_low || length <= limit) end.cost = aligner_.count_mismatches(end);
    const std::size_t begin = to_text(end.position - length);
    if (end.cost <= limit && may_begin_at(begin, record_.text)) accept(end, {begin, position});
  } else if (rules_.options.extent != Extent::anywhere) {
    judge_starts(end, position, record);
  } else {
    if (length <= limit || aligner_.is_doubtful(end, record))
      end.cost = aligner_.score(end, end.position, record).front();
    if (end.cost <= limit) accept(end, {needs_matches_ ? to_text(aligner_.align(end, record, 0)) : position, position});
  }
}

void Selector::judge_starts(End end, std::size_t position, const Record& record) {
  const u32 length = plan_.variants.length(end.variant);
  if (rules_.options.extent == Extent::record && end.position - record.begin > length + plan_.most_gaps()) return;
  const std::span<const u32> costs = aligner_.score_starts(end, record);
  const auto middle = static_cast<u32>(costs.size() / 2);
  for (u32 index = 0; index < costs.size() && position > settled_; ++index) {
    if (costs[index] > plan_.options.max_errors) continue;
    const std::size_t begin = to_text(end.position - (length + index - middle));
    if (may_begin_at(begin, record_.text)) accept({end.position, end.variant, costs[index]}, {begin, position});
  }
}

void Selector::accept(End end, Span text) {
  if (!std::exchange(is_matched_, true)) selection_.records.push_back({record_.stored, selection_.matches.size()});
  if (!needs_matches_) {
    settled_ = record_.text_next;
    return;
  }
  // Those that no later one can overlap or shadow are chosen from at once.
  const std::size_t symbols = symbols_before_ + end.position;
  const std::size_t reach = plan_.variants.longest() + (2 * std::size_t{plan_.most_gaps()});
  if (!candidates_.empty() && symbols - candidates_.back().symbols >= reach) choose_matches();
  plan_.budget.require((candidates_.size() + selection_.matches.size()) * kBytesPerMatch,
                       "holding the matches of a line");
  candidates_.push_back({text, symbols, end.variant, end.cost});
}

void Selector::choose_matches() {
  if (plan_.has_gaps() && rules_.options.extent == Extent::anywhere)
    drop_shadowed(candidates_, plan_.options.max_errors);
  take_matches(candidates_, selection_.matches);
}

const Selection& Selector::finish() {
  if (rules_.set) rules_.set->select(records_, text_, needs_matches_, selection_);
  leave_record();
  if (rules_.matches_empty_text) add_empty_matches();
  return selection_;
}

void Selector::add_empty_matches() {
  std::vector<Selection::Matched> all;
  auto matched = selection_.records.begin();
  for (WholeRecord record; record.stored.end < records_.size();) {
    record = records_.at(record.stored.end);
    if (matched != selection_.records.end() && matched->stored.begin == record.stored.begin) {
      all.push_back(*matched++);
    } else if (has_empty_match(record.text)) {
      all.push_back({record.stored, all.empty() ? 0 : all.back().matches_end});
    }
  }
  selection_.records = std::move(all);
}

}  // namespace warpmatch::grep
