// Hints for filling a large block from malloc on many threads. They change no byte, and may be ignored.
#pragma once

#include <cstddef>

namespace warpmatch {

void prefer_huge_pages(void* block);

// For a thread about to fill the bytes [from, to). Threads that meet at a new huge page would each clear one, so the
// thread whose bytes cross into a page maps one further on.
void map_pages_ahead(void* block, std::size_t from, std::size_t to);

}  // namespace warpmatch
