// The arrays of one launch, one after the other in a block of the GPU's memory.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "gpu/context.hpp"

namespace warpmatch::gpu {

class Arrays {
 public:
  // `target` is set by `place`. What is given must last until the stream has been waited for.
  template <class T>
  void give(const T*& target, std::span<const std::type_identity_t<T>> values) {
    parts_.push_back({&target, values.data(), values.size_bytes(), false});
  }
  template <class T>
  void make(T*& target, std::size_t count, bool is_cleared = false) {
    parts_.push_back({static_cast<void*>(&target), nullptr, count * sizeof(T), is_cleared});
  }

  void place(Memory& memory, Stream& stream) const {
    std::size_t size = 0;
    for (const Part& part : parts_) size += round_up(part.bytes, kAlignment);
    char* next = memory.reserve(size);
    for (const Part& part : parts_) {
      std::memcpy(part.target, static_cast<void*>(&next), sizeof next);
      if (part.values != nullptr && part.bytes > 0) stream.upload(next, part.values, part.bytes);
      if (part.is_cleared) stream.clear(next, part.bytes);
      next += round_up(part.bytes, kAlignment);
    }
  }

 private:
  static constexpr std::size_t kAlignment = 256;

  struct Part {
    void* target;
    const void* values;
    std::size_t bytes;
    bool is_cleared;
  };

  std::vector<Part> parts_;
};

}  // namespace warpmatch::gpu
