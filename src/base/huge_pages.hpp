// Huge pages, for large blocks that many threads fill or that are read at random. The system may ignore the hints.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <vector>

namespace warpmatch {

void prefer_huge_pages(void* block);

// For a thread about to fill the bytes [from, to). Threads that meet at a new huge page would each clear one, so the
// thread whose bytes cross into a page maps one further on.
void map_pages_ahead(void* block, std::size_t from, std::size_t to);

// To be freed with std::free.
void* allocate_in_huge_pages(std::size_t bytes);

template <class T>
struct HugeAllocator {
  using value_type = T;
  HugeAllocator() = default;
  template <class Other>
  explicit HugeAllocator(const HugeAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_in_huge_pages(count * sizeof(T))); }
  void deallocate(T* values, std::size_t /*count*/) { std::free(values); }
  void construct(T* /*value*/) {}
  friend bool operator==(HugeAllocator, HugeAllocator) = default;
};

// Of plain data. Unless a value is given, `resize` leaves the new elements as they come, for threads to fill.
template <class T>
using HugeVector = std::vector<T, HugeAllocator<T>>;

}  // namespace warpmatch
