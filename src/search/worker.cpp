#include "search/worker.hpp"

#include <algorithm>

namespace warpmatch {

Worker::Worker(Pipeline& pipeline, unsigned index)
    : pipeline_(pipeline),
      job_(pipeline.job()),
      recruits_(index == 0),
      makes_way_(index == 1),
      courier_(pipeline),
      slots_{Slot(courier_, index), Slot(courier_, index + 1)},
      resolver_(job_.plan, job_.output.detail()) {}

void Worker::run() {
  Started pending;
  for (;;) {
    // A chunk that is under way must not wait for another text, which may in turn be waiting for it.
    if (pending.slot != nullptr && !job_.readings.is_first(*pending.slot->reading()) &&
        !complete(std::exchange(pending, {})))
      return;
    if (makes_way_ && pending.slot == nullptr) pipeline_.make_way();
    const std::shared_ptr<Reading> reading = pending.slot != nullptr ? pending.slot->reading() : courier_.choose();
    if (!reading) return;
    const Started started = start(slots_[pending.slot == slots_.data() ? 1 : 0], reading);
    if (pending.slot != nullptr && !complete(std::exchange(pending, {}))) return;
    if (started.slot == nullptr) continue;
    // Hits must not wait for a pipe's next chunk.
    if (started.slot->is_on_gpu() && !started.error && !reading->source->may_block()) {
      pending = started;
    } else if (!complete(started)) {
      return;
    }
  }
}

Worker::Started Worker::start(Slot& slot, std::shared_ptr<Reading> reading) {
  const Chunk& chunk = slot.chunk();
  Started started;
  try {
    const bool has_chunk = slot.take(std::move(reading));
    if (!has_chunk || chunk.last) courier_.retire(*slot.reading());
    if (!has_chunk) return started;
    if (recruits_) pipeline_.recruit(*slot.reading(), chunk, slot.is_on_gpu());
    if (const Chunk& scanned = slot.scanned(); scanned.from < scanned.to) {
      started.only_counts = job_.output.detail() == Detail::count && every_end_is_a_hit(scanned);
      started.part = started.only_counts ? Range{scanned.from, scanned.to} : next_part(scanned.from, scanned);
      slot.start(with_shadows(started.part, scanned), started.only_counts ? 0 : job_.sizes.hit_buffer);
    }
  } catch (...) {
    if (chunk.sequence == Slot::kNoSequence) throw;
    started.error = std::current_exception();
  }
  started.slot = &slot;
  return started;
}

bool Worker::complete(const Started& started) {
  Slot& slot = *started.slot;
  const Chunk& chunk = slot.chunk();
  std::exception_ptr error = started.error;
  try {
    if (!error && chunk.from < chunk.to) {
      pipeline_.watch().note(chunk, parcel_);
      if (started.only_counts) parcel_.count = slot.finish().count;
      if (!started.only_counts && started.part.to > 0 && !resolve_in_parts(slot, started.part)) return false;
      slot.release();
    }
  } catch (...) {
    error = std::current_exception();
  }
  return courier_.push_last(slot.reading(), chunk, parcel_, error);
}

// The scan of the first part has been started. The number of a part's ends says how long the next may be, or how to
// split it if they do not fit.
bool Worker::resolve_in_parts(Slot& slot, Range part) {
  constexpr u64 kMostGrowth = 4;
  const Chunk& chunk = slot.scanned();
  const u64 least_length = std::max(2 * job_.plan.shadow_reach(), 1U);
  for (u64 capacity = job_.sizes.hit_buffer, scans = 0;; ++scans) {
    const Found found = slot.finish(scans > 0);
    const u64 length = part.to - part.from;
    const u64 needed = std::max(found.count, found.suspects);
    const u64 fitting = needed > 0 ? length * capacity / needed / 2 : ~0U;
    if (found.count <= capacity) {
      if (2 * needed > capacity || fitting > part_length_)
        part_length_ = std::max(least_length, std::min({fitting, part_length_ * kMostGrowth, u64{~0U}}));
      if (!resolve(slot, part, found.ends)) return false;
      if (part.to == chunk.to) return true;
      part.from = part.to;
    } else if (length > least_length) {
      part_length_ = std::max(least_length, fitting);
    } else {
      capacity = pipeline_.room_for_ends(found.count);
      part_length_ = least_length;
    }
    part = next_part(part.from, chunk);
    slot.start(with_shadows(part, chunk), capacity);
  }
}

// What is left of the chunk is cut evenly.
Range Worker::next_part(u32 from, const Chunk& chunk) const {
  const u64 left = chunk.to - from;
  return {from, from + static_cast<u32>(divide_up(left, divide_up(left, part_length_)))};
}

bool Worker::resolve(Slot& slot, Range owned, std::span<const End> ends) {
  const Resolver::Runs runs = resolver_.select(slot.scanned(), slot.excerpt(), owned, ends, slot.remote());
  if (!job_.plan.picks_best() || runs.empty()) return emit(runs, slot);
  // The first and the last record may go on in other parts.
  if (!emit_contender(runs.first(1), slot)) return false;
  return runs.size() == 1 || (emit(runs.subspan(1, runs.size() - 2), slot) && emit_contender(runs.last(1), slot));
}

bool Worker::emit_contender(Resolver::Runs run, const Slot& slot) {
  if (parcel_.count > 0 && !courier_.push_part(slot.reading(), slot.chunk(), parcel_)) return false;
  parcel_.contender = {resolver_.record_of(run.front()).number, resolver_.ends_of(run).front().cost};
  return emit(run, slot) && courier_.push_part(slot.reading(), slot.chunk(), parcel_);
}

bool Worker::emit(Resolver::Runs runs, const Slot& slot) {
  const auto hand_in_if_full = [&] {
    if (parcel_.weight() < job_.sizes.parcel) return true;
    const std::optional<Parcel::Contender> contender = parcel_.contender;
    const bool is_open = courier_.push_part(slot.reading(), slot.chunk(), parcel_);
    parcel_.contender = contender;
    return is_open;
  };
  const Detail detail = job_.output.detail();
  if (detail > Detail::positions) {
    return resolver_.describe(runs, [&](const Match& match) {
      ++parcel_.count;
      job_.output.pack(match, *slot.reading(), parcel_);
      return hand_in_if_full();
    });
  }
  const std::span<const End> ends = resolver_.ends_of(runs);
  parcel_.count += ends.size();
  if (detail == Detail::positions) resolver_.append_hits(runs, parcel_.hits);
  if (detail == Detail::records) {
    for (const Resolver::Run& run : runs)
      parcel_.tallies.push_back({resolver_.record_of(run).number, run.last - run.first});
  }
  if (detail == Detail::costs) {
    const u32 costs = job_.plan.options.max_errors + 1;
    for (const End end : ends) parcel_.cells.push_back((job_.plan.variants.pattern_of(end.variant) * costs) + end.cost);
  }
  return hand_in_if_full();
}

bool Worker::every_end_is_a_hit(const Chunk& chunk) const {
  if (!job_.plan.ends_are_hits()) return false;
  if (chunk.layout == Layout::lines) return !job_.plan.may_match_line_ends;
  return RecordCursor(chunk).seek(0).end == chunk.text.size();
}

Range Worker::with_shadows(Range owned, const Chunk& chunk) const {
  const u32 reach = job_.plan.shadow_reach();
  return {subtract_to_zero(owned.from, reach), std::min(owned.to + reach, static_cast<u32>(chunk.text.size()))};
}

}  // namespace warpmatch
