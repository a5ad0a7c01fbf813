#include "grep/sieve.hpp"

#include "grep/printer.hpp"
#include "io/mapped_lines.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::grep {

Sieve::Sieve(Pipeline& pipeline, unsigned index, const Rules& rules)
    : pipeline_(pipeline),
      job_(pipeline.job()),
      rules_(rules),
      index_(index),
      courier_(pipeline),
      slot_(courier_, index),
      selector_(job_.plan, rules),
      part_length_(job_.sizes.gpu_chunk) {}

void Sieve::run() {
  for (;;) {
    if (index_ == 1) pipeline_.make_way();
    const std::shared_ptr<Reading> reading = courier_.choose();
    if (!reading) return;
    std::exception_ptr error;
    chunk_.sequence = Slot::kNoSequence;
    try {
      slot_.begin(reading);
      const bool has_chunk = reading->source->next(chunk_, chunk_size(*reading), slot_);
      if (!has_chunk || chunk_.last) courier_.retire(*reading);
      if (!has_chunk) continue;
      if (index_ == 0) pipeline_.recruit(*reading, chunk_, slot_.is_on_gpu());
      if (!sift(reading)) return;
      reading->source->vouch();
    } catch (...) {
      if (chunk_.sequence == Slot::kNoSequence) throw;
      error = std::current_exception();
      parcel_.clear();
    }
    if (!courier_.push_last(reading, chunk_, parcel_, error)) return;
  }
}

// Every byte may be a match, and all that a chunk has are held at once.
std::size_t Sieve::chunk_size(const Reading& reading) const {
  const std::size_t usual = pipeline_.chunk_size(slot_.is_on_gpu());
  const std::uint64_t per_byte = 2 * io::kMappedChunkFactor * Selector::kBytesPerMatch * pipeline_.workers();
  if (job_.plan.budget.allows(per_byte * std::min<std::uint64_t>(usual, reading.size.value_or(usual)))) return usual;
  return std::min<std::uint64_t>(usual, std::max<std::uint64_t>(job_.plan.budget.limit() / per_byte, kKiB));
}

bool Sieve::sift(const std::shared_ptr<Reading>& reading) {
  const bool is_binary = parcel_.is_binary = chunk_.stored.is_binary;
  parcel_.ends_text = is_binary && rules_.options.binary_files == BinaryFiles::skipped;
  if (parcel_.ends_text || chunk_.stored.bytes.empty()) return true;
  const bool prints = rules_.prints && !is_binary;
  const bool shows_matches = chunk_.layout == Layout::lines || rules_.options.style.printed == Printed::matches;
  selector_.begin(chunk_, prints && shows_matches && rules_.needs_matches);
  if (selector_.needs_ends()) scan_chunk(reading);
  const double began = now();
  const Selection& selection = selector_.finish();
  if (!selector_.needs_ends()) courier_.note(*reading, kCpuOrdinal, {chunk_.text.size(), began, now()}, 0);
  if (prints)
    return Printer(rules_, chunk_, reading->path, selection, parcel_, job_.sizes.parcel,
                   [&] { return hand_in_part(reading); })
        .print();

  parcel_.count = selection.records.size();
  if (rules_.options.invert)
    parcel_.count = Records(chunk_, rules_.options).count({0, chunk_.stored.bytes.size()}) - parcel_.count;
  parcel_.ends_text = parcel_.count >= (rules_.prints ? 1 : rules_.most);
  return true;
}

bool Sieve::hand_in_part(const std::shared_ptr<Reading>& reading) {
  reading->source->vouch();
  return courier_.push_part(reading, chunk_, parcel_);
}

// Records after the last that can be selected may still be context, but then their matches are not shown.
bool Sieve::has_enough() const {
  return !rules_.options.invert && selector_.matched() > rules_.most - (rules_.needs_matches ? 0 : 1);
}

void Sieve::scan_chunk(const std::shared_ptr<Reading>& reading) {
  const std::string_view text = chunk_.text;
  const Margins margins = job_.plan.margins();
  for (std::size_t from = 0; from < text.size() && !has_enough();) {
    slot_.begin(reading);
    // What is left is cut evenly, since a chunk of whole records is seldom of just the size that was asked for.
    const std::size_t left = text.size() - from;
    const std::size_t to =
        from + divide_up(left, std::max<std::size_t>(left / pipeline_.chunk_size(slot_.is_on_gpu()), 1));
    const std::size_t origin = subtract_to_zero(from, margins.lead);
    slot_.look_at(text.substr(origin, to + margins.trail - origin),
                  {static_cast<u32>(from - origin), static_cast<u32>(to - origin)});
    selector_.look_at(slot_, origin);
    scan_window();
    slot_.release();
    from = std::max(to, selector_.settled());
  }
}

void Sieve::scan_window() {
  const Chunk& window = slot_.scanned();
  for (u32 from = window.from; from < window.to && !has_enough();) {
    const u32 to = scan_part(from, window.to);
    from = std::max(to, selector_.settled_in_window());
    if (!slot_.is_on_gpu() && from - to >= tuning::kLeastSkipWorthAScan)
      part_length_ = std::min<u64>(part_length_, std::max<u64>(tuning::kScanAfterSkip, job_.plan.margins().lead));
  }
}

u32 Sieve::scan_part(u32 from, u32 to) {
  for (u64 capacity = job_.sizes.hit_buffer;;) {
    const u64 length = std::min<u64>(to - from, part_length_);
    const Range part{from, from + static_cast<u32>(length)};
    slot_.start(part, capacity);
    const Found found = slot_.finish();
    // Each part begins its scan a pattern's length early.
    const u64 wanted = std::min<u64>(
        capacity / 2, slot_.is_on_gpu() ? capacity : std::max<u64>(tuning::kEndsPerCpuScan, job_.plan.margins().lead));
    const u64 ends = std::max(found.count, found.suspects) + (selector_.tries_every_end() ? length : 0);
    const u64 fitting = ends > 0 ? length * wanted / ends : ~0U;
    if (fitting < length || length == part_length_)
      part_length_ = std::clamp<u64>(fitting, 1, length * tuning::kScanGrowth);
    if (found.count <= capacity) {
      selector_.add(found.ends, part);
      return part.to;
    }
    if (length == 1) capacity = pipeline_.room_for_ends(found.count);
  }
}

}  // namespace warpmatch::grep
