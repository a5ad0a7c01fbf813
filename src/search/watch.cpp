#include "search/watch.hpp"

#include <algorithm>
#include <utility>

namespace warpmatch {

void Watch::note(const Chunk& chunk, Parcel& parcel) const {
  if (!observer_.record) return;
  RecordCursor cursor(chunk);
  for (u32 position = chunk.from; position < chunk.to;) {
    const Record record = cursor.seek(position);
    if (record.end > position) {
      // What follows the owned text may turn out to be the CR of a CRLF.
      parcel.records.push_back({record.number,
                                static_cast<std::uint64_t>(std::min(record.end, chunk.to) + record.shift),
                                std::string(cursor.name(record))});
    }
    position = record.next;
  }
}

void Watch::deliver(const Parcel& parcel) {
  for (const Parcel::Seen& record : parcel.records) {
    if (open_ && open_->number != record.number) end_record();
    open_ = record;
  }
  if (!observer_.progress || parcel.input_bytes == 0) return;
  done_ += parcel.input_bytes;
  const Reading& reading = *parcel.reading;
  const std::optional<std::uint64_t> size =
      reading.state == Reading::State::own ? reading.size : reading.source->size();
  observer_.progress(done_, size ? std::optional(std::max(*size, done_)) : std::nullopt);
}

void Watch::end_text() {
  end_record();
  done_ = 0;
}

void Watch::end_record() {
  if (const auto record = std::exchange(open_, std::nullopt)) observer_.record(record->name, record->length);
}

}  // namespace warpmatch
