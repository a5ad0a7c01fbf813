// Whole lines of a large plain file, searched where the page cache has them. Copying them out takes longer than
// searching them for a word.
#pragma once

#include "io/record_source.hpp"

namespace warpmatch::io {

constexpr std::size_t kMappedChunkFactor = 4;  // Threads that fault pages of one page table would wait for each other.

// Null, with the input as it was, if the file is not worth mapping or cannot be mapped.
std::unique_ptr<ChunkSource> map_lines(Input& input, const RecordRules& rules);

}  // namespace warpmatch::io
