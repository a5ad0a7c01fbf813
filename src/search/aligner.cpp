#include "search/aligner.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {

Range Aligner::surroundings(End end, const Record& record) const {
  const u32 longest_match = plan_.variants.length(end.variant) + plan_.most_gaps();
  return {std::max(record.begin, subtract_to_zero(end.position, longest_match)),
          std::min(record.end, end.position + plan_.pam_reach())};
}

Pairing Aligner::pair(u32 variant, u32 from, u32 to) const {
  Pairing pairing{plan_.variants.view(), plan_.variants[variant], text_.bytes(from, to)};
  if (plan_.variants.is_cased(variant)) pairing.cased = as_bytes(plan_.variants.spelling(variant).data());
  if (wide_text_ != nullptr) {
    pairing.wide_symbols = plan_.variants.wide_symbols(variant);
    pairing.wide_text = wide_text_ + from;
  }
  return pairing;
}

std::span<const u32> Aligner::score(End first, u32 last, const Record& record) {
  return diagonals_.score(pair(first.variant, surroundings(first, record).from, last), last - first.position + 1,
                          plan_.options.max_errors);
}

std::span<const u32> Aligner::score_starts(End end, const Record& record) {
  return diagonals_.score_suffixes(pair(end.variant, surroundings(end, record).from, end.position),
                                   plan_.options.max_errors);
}

bool Aligner::is_doubtful(End end, const Record& record) const {
  const u32 length = plan_.variants.length(end.variant);
  return end.position - record.begin < length + end.cost || length > tuning::kLeastScannedLength || plan_.costs_are_low;
}

u32 Aligner::count_mismatches(End end) const {
  return pair(end.variant, end.position - plan_.variants.length(end.variant), end.position).mismatches();
}

bool Aligner::has_pam_at(u32 variant, u32 position) const {
  Pairing pam = pair(variant, position, position + pam_length());
  pam.symbols = is_pam_first(variant) ? pam.symbols.first(pam_length()) : pam.symbols.last(pam_length());
  return pam.mismatches() == 0;
}

Pairing Aligner::pair_guide(u32 variant, u32 position, const Record& record) {
  const u32 length = plan_.variants.length(variant) - pam_length();
  const u32 longest = length + plan_.most_gaps();
  if (!is_pam_first(variant)) {
    Pairing guide = pair(variant, std::max(record.begin, subtract_to_zero(position, longest)), position);
    guide.symbols = guide.symbols.first(length);
    return guide;
  }
  // Complementing both would change no comparison.
  const u32 begin = position + pam_length();
  Pairing guide = pair(variant, begin, std::min(record.end, begin + longest));
  reversed_.assign(guide.symbols.rbegin(), guide.symbols.rbegin() + length);
  reversed_.insert(reversed_.end(), guide.text.rbegin(), guide.text.rend());
  guide.symbols = std::span(reversed_).first(length);
  guide.text = std::span(reversed_).subspan(length);
  return guide;
}

// A minus hit belongs to the end that its walk from the PAM arrives at, and a scanner reports every such end.
std::span<const Aligner::PamHit> Aligner::find_pam_hits(End end, const Record& record) {
  const u32 limit = plan_.options.max_errors;
  const u32 length = plan_.variants.length(end.variant);
  pam_hits_.clear();
  if (!plan_.has_gaps()) {
    const u32 position = end.position - (is_pam_first(end.variant) ? length : pam_length());
    if (has_pam_at(end.variant, position)) pam_hits_.push_back({end.position - length, end.cost});
  } else if (!is_pam_first(end.variant)) {
    if (const u32 position = end.position - pam_length(); has_pam_at(end.variant, position)) {
      const u32 cost = diagonals_.score(pair_guide(end.variant, position, record), 1, limit).front();
      if (cost <= limit) pam_hits_.push_back({0, cost});
    }
  } else {
    for (u32 start = surroundings(end, record).from; start + length <= end.position + limit; ++start) {
      if (!has_pam_at(end.variant, start)) continue;
      const Pairing guide = pair_guide(end.variant, start, record);
      const u32 cost = diagonals_.score(guide, 1, limit).front();
      cigar_.clear();
      if (cost <= limit && start + pam_length() + diagonals_.align(guide, cost, cigar_) == end.position)
        pam_hits_.push_back({start, cost});
    }
  }
  return pam_hits_;
}

u32 Aligner::align(End end, const Record& record, u32 pam_start) {
  cigar_.clear();
  if (end.cost == 0 || !plan_.has_gaps()) {
    spell_window(end);
    return end.position - plan_.variants.length(end.variant);
  }
  if (pam_length() == 0) {
    const Pairing pairing = pair(end.variant, surroundings(end, record).from, end.position);
    return end.position - diagonals_.align(pairing, end.cost, cigar_);
  }
  const u32 position = is_pam_first(end.variant) ? pam_start : end.position - pam_length();
  cigar_.prepend('=', pam_length());
  const u32 length = diagonals_.align(pair_guide(end.variant, position, record), end.cost, cigar_);
  if (!is_pam_first(end.variant)) return position - length;
  cigar_.reverse();
  return position;
}

void Aligner::spell_window(End end) {
  const std::span<const u8> symbols = plan_.variants[end.variant];
  const auto length = static_cast<u32>(symbols.size());
  if (end.cost > 0) {
    const Pairing window = pair(end.variant, end.position - length, end.position);
    for (int row = window.rows(); row-- > 0;) cigar_.prepend(window.equal(row, row) ? '=' : 'X');
    return;
  }
  const bool is_utf8 = plan_.options.alphabet == Alphabet::utf8 && plan_.variants.code_points() == nullptr;
  cigar_.prepend('=', is_utf8 ? static_cast<u32>(std::ranges::count_if(symbols, begins_code_point)) : length);
}

}  // namespace warpmatch
