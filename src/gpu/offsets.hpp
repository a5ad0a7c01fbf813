// The offsets of text on a GPU, which the host needs.
#pragma once

#include <vector>

#include "base/memory_budget.hpp"
#include "gpu/choice.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch::gpu {

inline bool has_offsets(const DeviceText& text) { return text.offsets != nullptr || text.narrow_offsets != nullptr; }
inline std::uint64_t records_of(const DeviceText& text) { return has_offsets(text) ? text.records : 1; }

// Once the text's stream has finished. A text without any has those of one record.
std::vector<std::int64_t> fetch_offsets(const DeviceText& text, const DeviceChoice& choice, const MemoryBudget& budget);

}  // namespace warpmatch::gpu
