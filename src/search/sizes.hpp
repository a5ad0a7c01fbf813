// How large a search's chunks and buffers are, and how many workers fit in its memory.
#pragma once

#include <cstddef>

#include "plan/plan.hpp"
#include "search/resolver.hpp"

namespace warpmatch {

struct Sizes {
  // Refuses a plan that leaves no room for one worker.
  explicit Sizes(const Plan& plan);

  // At least 1.
  [[nodiscard]] unsigned workers(const Plan& plan, Detail detail) const;
  // At most, for text that is scanned where it lies on a GPU.
  [[nodiscard]] std::size_t resident_workers() const;

  std::size_t cpu_chunk;
  std::size_t gpu_chunk;
  std::size_t resident_chunk;
  std::size_t resident_count_chunk;
  std::size_t hit_buffer;
  std::size_t parcel;

 private:
  [[nodiscard]] std::uint64_t bytes_per_worker(const Plan& plan) const;
};

}  // namespace warpmatch
