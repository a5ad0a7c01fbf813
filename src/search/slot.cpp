#include "search/slot.hpp"

namespace warpmatch {

template <class Step>
bool Slot::attempt(Step step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    const SearchJob& job = pipeline_.job();
    if (error.kind() != ErrorKind::device || !job.gpus.is_automatic() || job.resident != nullptr) throw;
    job.gpus.give_up(error.what());
    program_ = nullptr;
    is_loaded_ = false;
    return false;
  }
}

// A slot meets only one program, and a GPU that has failed is never offered again.
Scanner& Slot::scanner() {
  if (program_ == nullptr) return cpu_;
  if (!gpu_) gpu_.emplace(*program_, pipeline_.job().scans_in_place());
  return *gpu_;
}

char* Slot::stage(std::size_t bytes) {
  // A scanner stages an excerpt itself, over what it staged before.
  if (pipeline_.job().plan.makes_excerpts()) return cpu_.stage(bytes);
  char* memory = nullptr;
  while (!attempt([&] { memory = scanner().stage(bytes); })) {
  }
  return memory;
}

void Slot::begin(std::shared_ptr<Reading> reading) {
  reading_ = std::move(reading);
  program_ = pipeline_.program_for(lane_, *reading_);
  began_ = now();
  scan_seconds_ = 0;
  given_way_ = 0;
}

void Slot::look_at(std::string_view text, Range owned) {
  chunk_.text = text;
  chunk_.from = owned.from;
  chunk_.to = owned.to;
  is_loaded_ = false;
  has_excerpt_ = excerpt_.make(chunk_);
}

bool Slot::take(std::shared_ptr<Reading> reading) {
  chunk_.sequence = kNoSequence;
  begin(std::move(reading));
  const SearchJob& job = pipeline_.job();
  if (!reading_->source->next(chunk_, pipeline_.chunk_size(is_on_gpu()), *this)) return false;
  if (job.resident != nullptr && !job.scans_in_place()) {
    char* fetched = stage(chunk_.text.size());
    job.resident->device().read(fetched, chunk_.text.data(), chunk_.text.size());
    chunk_.text = {fetched, chunk_.text.size()};
  }
  look_at(chunk_.text, {chunk_.from, chunk_.to});
  return true;
}

void Slot::start(Range range, std::size_t capacity) {
  range_ = range;
  capacity_ = capacity;
  const auto step = [&] {
    if (!std::exchange(is_loaded_, true)) scanner().load(scanned().text);
    scanner().start(range, capacity);
  };
  if (!attempt(step)) step();
}

Found Slot::finish(bool is_split_off) {
  const double began = now();
  Found found;
  while (!attempt([&] { found = scanner().finish(); })) start(range_, capacity_);
  if (!is_split_off) scan_seconds_ += now() - began;
  if (found.count <= capacity_ || capacity_ == 0) given_way_ += found.given_way;
  return found;
}

void Slot::release() {
  courier_.note(*reading_, is_on_gpu() ? program_->device().ordinal() : kCpuOrdinal,
                {chunk_.to - chunk_.from, began_, now(), given_way_}, scan_seconds_);
}

}  // namespace warpmatch
