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

bool Slot::take() {
  chunk_.sequence = kNoSequence;
  program_ = pipeline_.program_for(lane_);
  is_loaded_ = false;
  began_ = now();
  scan_seconds_ = 0;
  given_way_ = 0;
  const SearchJob& job = pipeline_.job();
  if (!job.source.next(chunk_, pipeline_.chunk_size(is_on_gpu()), *this)) return false;
  if (job.resident != nullptr && !job.scans_in_place()) {
    char* fetched = stage(chunk_.text.size());
    job.resident->device().read(fetched, chunk_.text.data(), chunk_.text.size());
    chunk_.text = {fetched, chunk_.text.size()};
  }
  has_excerpt_ = excerpt_.make(chunk_);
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

Found Slot::finish() {
  const double began = now();
  Found found;
  while (!attempt([&] { found = scanner().finish(); })) start(range_, capacity_);
  // Scans that only split a dense range would take a GPU as many round trips.
  if (scan_seconds_ == 0) scan_seconds_ = now() - began;
  if (found.count <= capacity_ || capacity_ == 0) given_way_ += found.given_way;
  return found;
}

void Slot::release() {
  pipeline_.note(is_on_gpu() ? program_->device().ordinal() : kCpuOrdinal,
                 {chunk_.to - chunk_.from, began_, now(), given_way_}, scan_seconds_);
}

}  // namespace warpmatch
