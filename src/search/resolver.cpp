#include "search/resolver.hpp"

#include <algorithm>

namespace warpmatch {

Resolver::Runs Resolver::select(const Chunk& chunk, const Excerpt* excerpt, Range owned, std::span<const End> ends,
                                RemoteText* remote) {
  chunk_ = &chunk;
  excerpt_ = excerpt;
  pam_starts_.clear();
  sorter_.sort(ends, ends_);
  assign_records();
  aligner_.reset(chunk.text, excerpt != nullptr ? excerpt->wide_text() : nullptr, remote);
  if (remote != nullptr) fetch_text();
  if (plan_.has_pam()) {
    choose_with_pam();
  } else if (plan_.has_gaps()) {
    choose_with_gaps(owned);
  } else if (plan_.costs_are_low) {
    filter([&](u32 i) { return (ends_[i].cost = aligner_.count_mismatches(ends_[i])) <= plan_.options.max_errors; });
  }
  if (plan_.picks_best()) choose_best();
  return runs_;
}

template <class Keep>
void Resolver::filter(Keep keep) {
  u32 kept = 0;
  for (Run& run : runs_) {
    for (u32 i = std::exchange(run.first, kept); i < run.last; ++i) {
      const bool is_kept = keep(i);
      ends_[kept] = ends_[i];
      if (!pam_starts_.empty()) pam_starts_[kept] = pam_starts_[i];
      kept += is_kept ? 1 : 0;
    }
    run.last = kept;
  }
  std::erase_if(runs_, [](const Run& run) { return run.first == run.last; });
}

// Drops the ends that lie in a line end, or too early in their record for any match.
void Resolver::assign_records() {
  const u32 missing = plan_.most_gaps();
  RecordCursor cursor(*chunk_);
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
  const bool needs_all = plan_.has_pam() || plan_.costs_are_low || detail_ == Detail::alignments ||
                         (detail_ >= Detail::positions && plan_.has_gaps());
  if (!needs_all && !plan_.has_gaps()) return;
  for (const Run& run : runs_) {
    for (const End end : ends_of({&run, 1})) {
      if (needs_all || aligner_.is_doubtful(end, run.record))
        aligner_.text().ask_for(aligner_.surroundings(end, run.record));
    }
  }
  aligner_.text().fetch();
}

void Resolver::choose_with_gaps(Range owned) {
  neighbours_.assign(ends_.size(), {});
  marks_.resize(ends_.size());
  for (const Run& run : runs_) {
    link(run);
    rescore(run);
  }
  const bool wants_sites = plan_.shadow_reach() > 0;
  for (u32 i = 0; i < ends_.size(); ++i) {
    const bool is_end = ends_[i].cost <= plan_.options.max_errors && owns(owned, ends_[i].position);
    marks_[i] = is_end && !(wants_sites && is_shadowed(i)) ? 1 : 0;
  }
  filter([&](u32 i) { return marks_[i] != 0; });
}

void Resolver::choose_with_pam() {
  std::vector<End> hits;
  for (Run& run : runs_) {
    const auto first = static_cast<u32>(hits.size());
    for (const End end : ends_of({&run, 1})) {
      for (const auto [start, cost] : aligner_.find_pam_hits(end, run.record)) {
        hits.push_back({end.position, end.variant, cost});
        pam_starts_.push_back(start);
      }
    }
    run = {run.record, first, static_cast<u32>(hits.size())};
  }
  ends_.assign(hits.begin(), hits.end());
  std::erase_if(runs_, [](const Run& run) { return run.first == run.last; });
}

void Resolver::choose_best() {
  marks_.resize(ends_.size());
  for (const Run& run : runs_) {
    const u32 least = std::ranges::min(ends_of({&run, 1}), {}, &End::cost).cost;
    for (u32 i = run.first; i < run.last; ++i) marks_[i] = ends_[i].cost == least ? 1 : 0;
  }
  filter([&](u32 i) { return marks_[i] != 0; });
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
  for (u32 i = run.first; i < run.last; ++i) marks_[i] = aligner_.is_doubtful(ends_[i], run.record) ? 1 : 0;
  for (u32 i = run.first; i < run.last; ++i) {
    if (marks_[i] == 0) continue;
    const End first = ends_[i];
    u32 last_position = first.position;
    u32 next = i;
    for (; next != kNone && marks_[next] != 0 && ends_[next].position - last_position <= 2 * limit;
         next = neighbours_[next].right) {
      last_position = ends_[next].position;
    }
    const std::span<const u32> costs = aligner_.score(first, last_position, run.record);
    for (u32 member = i; member != next; member = neighbours_[member].right) {
      ends_[member].cost = costs[ends_[member].position - first.position];
      marks_[member] = 0;
    }
  }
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

WM_INLINE Range Resolver::fill(Hit& hit, u32 index, const Run& run) {
  const End end = ends_[index];
  Range place{end.position - plan_.variants.length(end.variant), end.position};
  if (detail_ == Detail::alignments || (end.cost > 0 && plan_.has_gaps()))
    place.from = aligner_.align(end, run.record, pam_starts_.empty() ? 0 : pam_starts_[index]);
  if (excerpt_ != nullptr)
    place = {excerpt_->source_position(run.record.number, place.from),
             excerpt_->source_position(run.record.number, place.to)};
  const Record& record = record_of(run);
  hit.record = record.number;
  hit.start = static_cast<std::uint64_t>(place.from + record.shift);
  hit.end = static_cast<std::uint64_t>(place.to + record.shift);
  hit.pattern = plan_.variants.pattern_of(end.variant);
  hit.cost = static_cast<std::uint16_t>(end.cost);
  hit.strand = plan_.variants.strand_of(end.variant);
  return place;
}

void Resolver::append_hits(Runs runs, std::vector<Hit>& hits) {
  const std::size_t size = hits.size();
  hits.resize(size + ends_of(runs).size());
  Hit* hit = hits.data() + size;
  for (const Run& run : runs) {
    for (u32 i = run.first; i < run.last; ++i) fill(*hit++, i, run);
  }
}

bool Resolver::describe(Runs runs, const std::function<bool(const Match&)>& visit) {
  const Chunk& source = excerpt_ != nullptr ? excerpt_->source() : *chunk_;
  RecordCursor names(source);
  Match match;
  for (const Run& run : runs) {
    match.record_name = names.name(record_of(run));
    for (u32 i = run.first; i < run.last; ++i) {
      const auto [from, to] = fill(match.hit, i, run);
      if (detail_ == Detail::alignments) {
        match.text = excerpt_ != nullptr ? source.text.substr(from, to - from) : aligner_.text().view(from, to);
        match.cigar = aligner_.cigar();
      }
      if (!visit(match)) return false;
    }
  }
  return true;
}

}  // namespace warpmatch
