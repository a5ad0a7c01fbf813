#include "search/resolver.hpp"

#include <algorithm>

#include "plan/tuning.hpp"

namespace warpmatch {

std::size_t Resolver::select(const Chunk& chunk, Range owned, std::span<const End> ends, RemoteText* remote) {
  sorter_.sort(ends, ends_);
  assign_records(chunk);
  text_.reset(chunk.text, remote);
  if (text_.is_remote()) fetch_text();
  is_hit_.assign(ends_.size(), 1);
  if (!plan_.has_gaps()) return ends_.size();

  neighbours_.assign(ends_.size(), {});
  is_doubtful_.resize(ends_.size());
  for (const Run& run : runs_) {
    link(run);
    rescore(run);
  }
  const bool wants_sites = plan_.options.report == Report::sites;
  for (u32 i = 0; i < ends_.size(); ++i) {
    const bool is_end = ends_[i].cost <= plan_.options.max_errors && owns(owned, ends_[i].position);
    is_hit_[i] = is_end && !(wants_sites && is_shadowed(i)) ? 1 : 0;
  }
  return static_cast<std::size_t>(std::ranges::count(is_hit_, 1));
}

// Drops the ends that lie in a line end, or too early in their record for any match.
void Resolver::assign_records(const Chunk& chunk) {
  const u32 missing = plan_.has_gaps() ? plan_.options.max_errors : 0;
  RecordCursor cursor(chunk);
  Record record;
  runs_.clear();
  u32 kept = 0;
  for (const End end : ends_) {
    if (end.position > record.next) record = cursor.seek(end.position - 1);
    if (end.position > record.end || end.position - record.begin + missing < plan_.variants.length(end.variant))
      continue;
    if (runs_.empty() || runs_.back().record.number != record.number) runs_.push_back({record, kept, kept});
    ends_[kept++] = end;
    runs_.back().last = kept;
  }
  ends_.resize(kept);
}

void Resolver::fetch_text() {
  const bool needs_all = detail_ == Detail::alignments || (detail_ != Detail::count && plan_.has_gaps());
  if (!needs_all && !plan_.has_gaps()) return;
  for (const Run& run : runs_) {
    for (u32 i = run.first; i < run.last; ++i) {
      const End end = ends_[i];
      if (needs_all || is_doubtful(end, run.record)) text_.ask_for(earliest_start(end, run.record), end.position);
    }
  }
  text_.fetch();
}

void Resolver::link(const Run& run) {
  latest_of_variant_.resize(plan_.variants.count());
  for (u32 i = run.first; i < run.last; ++i) {
    // An entry left by another run or chunk fails this test, so the table is never cleared.
    const u32 latest = std::exchange(latest_of_variant_[ends_[i].variant], i);
    if (latest >= run.first && latest < i && ends_[latest].variant == ends_[i].variant) {
      neighbours_[i].left = latest;
      neighbours_[latest].right = i;
    }
  }
}

// Doubtful ends that lie close together are scored in one go.
void Resolver::rescore(const Run& run) {
  const u32 limit = plan_.options.max_errors;
  for (u32 i = run.first; i < run.last; ++i) is_doubtful_[i] = is_doubtful(ends_[i], run.record) ? 1 : 0;
  for (u32 i = run.first; i < run.last; ++i) {
    if (is_doubtful_[i] == 0) continue;
    const End first = ends_[i];
    u32 last_position = first.position;
    u32 next = i;
    for (; next != kNone && is_doubtful_[next] != 0 && ends_[next].position - last_position <= 2 * limit;
         next = neighbours_[next].right) {
      last_position = ends_[next].position;
    }
    const std::span<const u32> costs =
        diagonals_.score(first.variant, text_.bytes(earliest_start(first, run.record), last_position),
                         last_position - first.position + 1, limit);
    for (u32 member = i; member != next; member = neighbours_[member].right) {
      ends_[member].cost = costs[ends_[member].position - first.position];
      is_doubtful_[member] = 0;
    }
  }
}

// Whether the scanner's cost may be too low.
bool Resolver::is_doubtful(End end, const Record& record) const {
  const u32 length = plan_.variants.length(end.variant);
  return end.position - record.begin < length + end.cost || length > tuning::kLeastScannedLength || plan_.costs_are_low;
}

// Nearest first, and both ways at once, so that an end on a slope is decided in one step.
bool Resolver::is_shadowed(u32 index) const {
  const End end = ends_[index];
  if (end.cost == 0) return false;
  auto [left, right] = neighbours_[index];
  while (left != kNone || right != kNone) {
    if (right != kNone) {
      const End other = ends_[right];
      const u32 distance = other.position - end.position;
      if (other.cost <= end.cost && distance <= end.cost + other.cost) return true;
      right = distance < 2 * end.cost ? neighbours_[right].right : kNone;
    }
    if (left != kNone) {
      const End other = ends_[left];
      const u32 distance = end.position - other.position;
      if (other.cost < end.cost && distance <= end.cost + other.cost) return true;
      left = distance < 2 * end.cost ? neighbours_[left].left : kNone;
    }
  }
  return false;
}

u32 Resolver::earliest_start(End end, const Record& record) const {
  const u32 longest_match = plan_.variants.length(end.variant) + (plan_.has_gaps() ? plan_.options.max_errors : 0);
  return std::max(record.begin, subtract_to_zero(end.position, longest_match));
}

// Returns the length of the match. Its CIGAR is complete only if alignments are wanted.
u32 Resolver::trace_back(End end, const Record& record) {
  const u32 length = plan_.variants.length(end.variant);
  const bool may_have_gaps = end.cost > 0 && plan_.has_gaps();
  if (!may_have_gaps && detail_ != Detail::alignments) return length;
  cigar_.clear();
  const std::span<const u8> symbols = plan_.variants[end.variant];
  if (end.cost == 0) {
    const auto begins_code_point = [](u8 byte) { return (byte & 0xC0) != 0x80; };
    const bool is_utf8 = plan_.options.alphabet == Alphabet::utf8;
    cigar_.prepend('=', is_utf8 ? static_cast<u32>(std::ranges::count_if(symbols, begins_code_point)) : length);
    return length;
  }
  const std::span<const u8> window = text_.bytes(earliest_start(end, record), end.position);
  if (may_have_gaps) return diagonals_.align(end.variant, window, end.cost, cigar_);
  const PatternView patterns = plan_.variants.view();
  for (u32 i = length; i-- > 0;) cigar_.prepend(matches(patterns, window[i], symbols[i]) ? '=' : 'X');
  return length;
}

void Resolver::fill(Hit& hit, u32 start, End end, const Record& record) const {
  hit.record = record.number;
  hit.start = static_cast<std::uint64_t>(start + record.shift);
  hit.end = static_cast<std::uint64_t>(end.position + record.shift);
  hit.pattern = plan_.variants.pattern_of(end.variant);
  hit.cost = static_cast<std::uint16_t>(end.cost);
  hit.strand = plan_.variants.strand_of(end.variant);
}

void Resolver::append_hits(std::vector<Hit>& hits) {
  const std::size_t size = hits.size();
  hits.resize(size + static_cast<std::size_t>(std::ranges::count(is_hit_, 1)));
  Hit* hit = hits.data() + size;
  for (const auto& [record, first, last] : runs_) {
    for (u32 i = first; i < last; ++i) {
      if (is_hit_[i] == 0) continue;
      const End end = ends_[i];
      const u32 length = end.cost == 0 ? plan_.variants.length(end.variant) : trace_back(end, record);
      fill(*hit++, end.position - length, end, record);
    }
  }
}

bool Resolver::describe(const Chunk& chunk, const std::function<bool(const Match&)>& visit) {
  RecordCursor names(chunk);
  Match match;
  for (const auto& [record, first, last] : runs_) {
    match.record_name = names.name(record);
    for (u32 i = first; i < last; ++i) {
      if (is_hit_[i] == 0) continue;
      const End end = ends_[i];
      const u32 start = end.position - trace_back(end, record);
      fill(match.hit, start, end, record);
      if (detail_ == Detail::alignments) {
        match.text = text_.view(start, end.position);
        match.cigar = cigar_.text();
      }
      if (!visit(match)) return false;
    }
  }
  return true;
}

}  // namespace warpmatch
