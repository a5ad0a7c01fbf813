// The structures of Arrow's C data and stream interfaces, and the capsules that Python passes them in.
#pragma once

#include <cstdint>

namespace warpmatch::python {

struct ArrowSchema {
  static constexpr const char* kCapsule = "arrow_schema";

  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  static constexpr const char* kCapsule = "arrow_array";

  std::int64_t length;
  std::int64_t null_count;  // -1 if it is not known.
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowStream {
  static constexpr const char* kCapsule = "arrow_array_stream";

  int (*get_schema)(ArrowStream*, ArrowSchema*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* private_data;
};

// Owns one of them. They may be moved by copying, after which the original must say that it is released.
template <class Structure>
struct Owned {
  Owned() = default;
  explicit Owned(Structure& taken) : value(taken) { taken.release = nullptr; }
  Owned(Owned&& other) noexcept : Owned(other.value) {}
  Owned& operator=(Owned&&) = delete;
  ~Owned() {
    if (value.release != nullptr) value.release(&value);
  }

  Structure value{};
};

}  // namespace warpmatch::python
