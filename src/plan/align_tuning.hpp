// The thresholds of alignments. In brackets is the workload of bench/alignments.py that set each.
#pragma once

#include "base/arithmetic.hpp"
#include "core/types.hpp"

namespace warpmatch::tuning {

// Cells a second, on a core with AVX-512 and on an H100 [proteins, long-alignment].
constexpr double kCoreLaneRate = 20e9;
constexpr double kCoreStripRate = 4e9;
constexpr double kGpuLaneRate = 5e12;
constexpr double kGpuStripRate = 0.7e12;
constexpr double kGpuStripStepSeconds = 1e-7;  // For a column of one strip.
constexpr double kWarpLaneRate = 5e9;          // Of one warp on a busy GPU.
constexpr double kPageableCopyRate = 10e9;     // In bytes a second.
constexpr std::size_t kLeastInLanes = 8;       // Fewer targets are expected to go to strips.

constexpr std::size_t kTargetBlockBytes = 128 * kMiB;  // Enough short targets to hide the longest on a GPU.
constexpr std::size_t kTargetsPerBlock = 2 * kMiB;
constexpr std::size_t kScoresPerTask = 16 * kMiB;
constexpr std::size_t kScoresPerThread = 256 * kKiB;  // That ranks them.
constexpr double kSecondsPerTask = 0.4;
constexpr unsigned kWorkersPerGpu = 3;  // To read, to copy and to score.
constexpr std::size_t kTablesPerCall = 32 * kKiB;
constexpr std::size_t kEdgesPerCall = 2 * kMiB;

// Lanes keep a row of state for each letter of the query on a CPU, and of the longest target on a GPU.
constexpr u32 kLongestInLanes = 64 * kKiB;
constexpr unsigned kAlignThreads = 128;      // Of a block on a GPU,
constexpr unsigned kStripBlocks = 4;         // and those of strips to a processor.
constexpr std::size_t kMemoryPerEdges = 32;  // A launch's edges get this share of a GPU's memory.

constexpr u32 kCpuStripRows = 512;         // With its scores against every letter, about a first-level cache.
constexpr u64 kCellsPerThread = 4 * kMiB;  // Less is not worth waking one.
// A long target is cut into windows that are at least this wide, and this many times their overlap.
constexpr u32 kLeastWindow = 16 * kKiB;
constexpr u32 kOverlapsPerWindow = 8;

// A table this small is traced whole. It decides which of several optimal alignments is printed.
constexpr u64 kLeafCells = 256 * kKiB;

}  // namespace warpmatch::tuning
