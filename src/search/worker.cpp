#include "search/worker.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "search/text_rule.hpp"

namespace warpmatch {

Worker::Worker(Pipeline& pipeline, unsigned index)
    : pipeline_(pipeline),
      job_(pipeline.job()),
      recruits_(index == 0),
      makes_way_(index == 1),
      slots_{Slot(pipeline, index), Slot(pipeline, index + 1)},
      resolver_(job_.plan, job_.output.detail()) {}

void Worker::run() {
  Started pending;
  for (;;) {
    if (makes_way_ && pending.slot == nullptr) pipeline_.make_way();
    const Started started = start(slots_[pending.slot == slots_.data() ? 1 : 0]);
    if (pending.slot != nullptr && !complete(std::exchange(pending, {}))) return;
    if (started.slot == nullptr) return;
    // Hits must not wait for a pipe's next chunk.
    if (started.slot->is_on_gpu() && !started.error && !job_.source.may_block()) {
      pending = started;
    } else if (!complete(started)) {
      return;
    }
  }
}

Worker::Started Worker::start(Slot& slot) {
  const Chunk& chunk = slot.chunk();
  Started started;
  try {
    if (!slot.take()) return started;
    if (std::exchange(recruits_, false) && !chunk.last) pipeline_.add_workers(pipeline_.chunk_size(slot.is_on_gpu()));
    enforce(job_.plan.text_rule, chunk, job_.text_name);
    if (chunk.from < chunk.to) {
      started.only_counts = job_.output.detail() == Detail::count && every_end_is_a_hit(chunk);
      slot.start(with_shadows({chunk.from, chunk.to}, chunk), started.only_counts ? 0 : job_.sizes.hit_buffer);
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
      if (started.only_counts) parcel_.count = slot.finish().count;
      if (!started.only_counts && !resolve_in_parts(slot)) return false;
      slot.release();
    }
  } catch (...) {
    error = std::current_exception();
  }
  parcel_.error = error;
  parcel_.share_of_text = pipeline_.share_of_text(chunk);
  return pipeline_.push(chunk.sequence, parcel_, true) && !error;
}

// The scan of the whole chunk has been started. If its ends do not fit, their number says how to split it.
bool Worker::resolve_in_parts(Slot& slot) {
  const Chunk& chunk = slot.chunk();
  const u64 least_length = std::max(2 * job_.plan.shadow_reach(), 1U);
  u64 capacity = job_.sizes.hit_buffer;
  for (Range part{chunk.from, chunk.to};;) {
    const Found found = slot.finish();
    u64 length = part.to - part.from;
    if (found.count <= capacity) {
      if (!resolve(slot, part, found.ends)) return false;
      if (part.to == chunk.to) return true;
      part.from = part.to;
      if (4 * found.count <= capacity) length *= 2;
    } else if (length > least_length) {
      length = std::max(least_length, length * capacity / found.count / 2);
    } else {
      if (found.count > kMaxEnds) fail(ErrorKind::memory, "more than {} matches end in one place", kMaxEnds);
      job_.plan.budget.require(pipeline_.workers() * found.count * Resolver::kBytesPerEnd,
                               "holding, on each thread, the matches that end in one place");
      capacity = found.count;
    }
    part.to = static_cast<u32>(std::min<u64>(part.from + length, chunk.to));
    slot.start(with_shadows(part, chunk), capacity);
  }
}

bool Worker::resolve(Slot& slot, Range owned, std::span<const End> ends) {
  const Chunk& chunk = slot.chunk();
  parcel_.count += resolver_.select(chunk, owned, ends, slot.remote());
  const auto hand_in_if_full = [&] {
    return parcel_.weight() < job_.sizes.parcel || pipeline_.push(chunk.sequence, parcel_, false);
  };
  if (job_.output.detail() == Detail::count) return true;
  if (job_.output.detail() == Detail::positions) {
    resolver_.append_hits(parcel_.hits);
    return hand_in_if_full();
  }
  return resolver_.describe(chunk, [&](const Match& match) {
    job_.output.pack(match, parcel_);
    return hand_in_if_full();
  });
}

bool Worker::every_end_is_a_hit(const Chunk& chunk) const {
  if (job_.plan.has_gaps() || job_.plan.has_seeds) return false;
  if (chunk.layout == Layout::lines) return !job_.plan.may_match_line_ends;
  return RecordCursor(chunk).seek(0).end == chunk.text.size();
}

Range Worker::with_shadows(Range owned, const Chunk& chunk) const {
  const u32 reach = job_.plan.shadow_reach();
  return {subtract_to_zero(owned.from, reach), std::min(owned.to + reach, static_cast<u32>(chunk.text.size()))};
}

}  // namespace warpmatch
