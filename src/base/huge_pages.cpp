#include "base/huge_pages.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <new>

#include "base/arithmetic.hpp"

namespace warpmatch {
namespace {

constexpr std::size_t kHugePage = 2 * kMiB;
constexpr std::size_t kAhead = 2 * kHugePage;
constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which older headers lack and older kernels refuse.

std::size_t offset_in_page(const void* address, std::size_t page) {
  return reinterpret_cast<std::uintptr_t>(address) % page;
}

}  // namespace

void* allocate_in_huge_pages(std::size_t bytes) {
  const std::size_t alignment = bytes >= kHugePage / 4 ? kHugePage : kCacheLine;
  bytes = round_up(bytes, alignment);
  void* block = std::aligned_alloc(alignment, bytes);
  if (block == nullptr) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

// Advice for only a part would split the block's mapping, and `realloc` could then no longer move it without copying.
void prefer_huge_pages(void* block) {
  const std::size_t bytes = malloc_usable_size(block);
  const std::size_t header = offset_in_page(block, static_cast<std::size_t>(getpagesize()));
  if (bytes > kAhead) madvise(static_cast<char*>(block) - header, header + bytes, MADV_HUGEPAGE);
}

void map_pages_ahead(void* block, std::size_t from, std::size_t to) {
  const auto page_ahead_of = [&](std::size_t offset) {
    return offset + kAhead - offset_in_page(static_cast<char*>(block) + offset, kHugePage);
  };
  const std::size_t first = page_ahead_of(from);
  const std::size_t last = page_ahead_of(to);
  if (first < last && last <= malloc_usable_size(block)) {
    madvise(static_cast<char*>(block) + first, last - first, kPopulateWrite);
  }
}

}  // namespace warpmatch
