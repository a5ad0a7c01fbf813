#include "search/courier.hpp"

namespace warpmatch {

std::shared_ptr<Reading> Courier::choose() {
  const Readings& readings = pipeline_.job().readings;
  // The output may have had enough of one before its end.
  while (!own_.empty() && held_.empty() && readings.is_finished(*own_.front())) own_.pop_front();
  if (!own_.empty()) return own_.front();
  if (Parcel spare; !held_.empty() && !hand_in(spare)) return nullptr;
  while (!sent_.empty() && readings.is_finished(*sent_.front())) sent_.pop_front();
  return pipeline_.choose(own_);
}

void Courier::retire(const Reading& reading) {
  if (reading.state != Reading::State::own) return pipeline_.job().readings.retire(reading);
  if (!own_.empty() && own_.front().get() == &reading) own_.pop_front();
}

void Courier::note(const Reading& reading, int ordinal, const Work& work, double scan_seconds) {
  if (ordinal == kCpuOrdinal && reading.state == Reading::State::own && !pipeline_.may_start_gpu_for(reading))
    return held_work_.add(work);
  pipeline_.note(reading, ordinal, work, scan_seconds);
}

bool Courier::push_part(const std::shared_ptr<Reading>& reading, const Chunk& chunk, Parcel& parcel) {
  return push(reading, chunk, parcel, false);
}

bool Courier::push_last(const std::shared_ptr<Reading>& reading, const Chunk& chunk, Parcel& parcel,
                        const std::exception_ptr& error) {
  parcel.error = error ? error : chunk.damage;
  parcel.ends_text = parcel.ends_text || parcel.error || chunk.last;
  if (parcel.ends_text) retire(*reading);
  if (parcel.ends_text && reading->state == Reading::State::own) {
    reading->source.reset();
    sent_.push_back(reading);
  }
  parcel.input_bytes = chunk.input_bytes;
  parcel.records_so_far = parcel.error ? 0 : chunk.records;
  const bool is_only_text = pipeline_.job().readings.files() == nullptr;
  if (const std::uint64_t size = is_only_text ? reading->size.value_or(0) : 0; size > 0)
    parcel.share_of_text = static_cast<double>(chunk.input_bytes) / static_cast<double>(size);
  return push(reading, chunk, parcel, true);
}

bool Courier::push(const std::shared_ptr<Reading>& reading, const Chunk& chunk, Parcel& parcel, bool ends_chunk) {
  parcel.reading = reading;
  held_weight_ += parcel.weight();
  const bool may_wait = parcel.ends_text && !own_.empty() && held_weight_ < pipeline_.job().sizes.parcel;
  if (may_wait) held_.reserve(1 + own_.size());
  held_.push_back({{reading->index, chunk.sequence}, std::exchange(parcel, {}), ends_chunk});
  return may_wait || hand_in(parcel);
}

bool Courier::hand_in(Parcel& spare) {
  if (held_work_.ended > 0) pipeline_.add_to_tally(kCpuOrdinal, std::exchange(held_work_, {}));
  held_weight_ = 0;
  return pipeline_.push(std::exchange(held_, {}), spare);
}

}  // namespace warpmatch
