// Every threshold of distances and joins. Brackets name the benchmark that set one. Only kLeafCost changes any output.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/arithmetic.hpp"

namespace warpmatch::tuning {

// Pairs.
constexpr unsigned kShortPair = 1024;   // Longer ones are swept in strips [lengths].
constexpr unsigned kMediumPair = 4096;  // Or on a CPU, if so many are far apart:
constexpr std::size_t kManyMediumPairs = 256;
constexpr unsigned kPairOverhead = 16;            // In symbols on each side.
constexpr std::uint64_t kLeastTablesAtOnce = 32;  // A vector of tables takes as long as so many alone [lengths].
constexpr std::size_t kPairsPerBatch = 1 << 18;
constexpr std::size_t kSymbolsPerBatch = 256 * kMiB;
constexpr std::size_t kBytesPerPart = 256 * kKiB;
constexpr std::uint64_t kLeastCellsPerThread = 4'000'000;
constexpr std::size_t kSharesPerThread = 4;

// Diagonal transition gives way to the band where that is faster [similar-pairs].
constexpr unsigned kCpuDiagonalCellsPerRow = 6;
constexpr unsigned kGpuRowsPerDiagonalStep = 256;
constexpr unsigned kGpuMostDiagonalCost = 16384;
constexpr unsigned kLeastDiagonalCost = 32;
constexpr unsigned kCpuCostPerTrial = 4;  // A pace is judged from this share of the most on.
constexpr unsigned kGpuCostPerTrial = 16;
constexpr unsigned kMatchedPerLongMatch = 256;  // What its start costs, in symbols.
constexpr unsigned kMostMatchedPerRow = 512;

// The band.
constexpr std::size_t kSweptSymbols = 64 * kMiB;  // Of the pairs that are swept at once.
constexpr unsigned kLeastCpuBand = 4096;          // A narrower one saves less than a strip's own height costs.
constexpr unsigned kGpuBand = 1 << 20;            // Of all tables together. Up to it, time is the length of the chain,
constexpr unsigned kGpuRowsPerFreeBand = 8;       // which a band of this share of the rows hardly lengthens.
constexpr double kGpuBandMargin = 1.25;
constexpr unsigned kGpuLeastHalvedRows = 4096;
constexpr std::size_t kGpuMostHalvedPairs = 256;  // More fill it anyway, and the host would take longer to meet them.
constexpr double kBandMargin = 1.1;               // Over the cost that the pace predicts [similar-pairs].
constexpr double kLeastBandGrowth = 1.5;
constexpr double kMostBandGrowth = 8;
constexpr unsigned kColumnsPerThread = 4096;
constexpr unsigned kStripsPerThread = 3;  // [unrelated-pair]
constexpr unsigned kStridesPerThread = 16;
constexpr unsigned kLongestStride = 256;  // In words of 32 columns.
constexpr unsigned kLeafCost = 256;       // An alignment is halved until its parts cost no more.

// All pairs.
constexpr unsigned kLongestDense = 8192;
constexpr double kLeastLongGpuPairs = 100'000;  // Fewer, of those that are not short, leave most of a GPU idle.
constexpr std::size_t kLeastLongGpuLefts = 32;
constexpr unsigned kFewKept = 16;  // Heaps of more are kept only if they are a small share of the right strings.
constexpr std::size_t kRightsPerHeapSlot = 256;
constexpr std::size_t kCpuLeftBlock = 8192;  // Pays for building each bundle's table [join-words].
constexpr std::size_t kRightsPerKept = 1024;
constexpr std::size_t kLinksPerBatch = 8 << 20;
constexpr std::size_t kMatrixCostsPerBatch = 64 << 20;
constexpr double kBatchSeconds = 1;  // Between reports of progress.
constexpr std::size_t kLeastBatch = 1024;
constexpr unsigned kCrossThreads = 256;  // [all-pairs]
constexpr unsigned kCrossBlocks = 2;
constexpr std::size_t kSharesPerBlock = 12;
constexpr std::size_t kMemoryPerScratch = 8;

// The index of pieces.
constexpr std::size_t kSampledLefts = 256;
constexpr std::size_t kSampledRights = 32;
constexpr std::size_t kLeftsPerPart = 128;
constexpr std::size_t kIndexedBatch = 32768;
constexpr std::size_t kLeastLinksForThreads = 65536;

// Estimates, in seconds on a core with AVX-512 or on an H100.
constexpr double kCpuSweepCell = 1 / 180e9;  // [unrelated-pair]
constexpr double kGpuSweepCell = 1 / 25e12;
constexpr double kGpuSymbol = 1 / 5e9;  // To bring one there.
constexpr double kGpuSweepRow = 30e-9;
constexpr double kCpuTableCell = 1 / 50e9;   // [lengths]
constexpr double kCpuDenseCell = 1 / 220e9;  // [all-pairs]
constexpr double kGpuDenseCell = 1 / 50e12;
constexpr double kPair = 40e-9;   // To list one, trim it and put its cost away.
constexpr double kPiece = 70e-9;  // To index one, or to look one up [join-words].
constexpr double kCandidate = 4e-9;
constexpr double kSurvivor = 250e-9;
constexpr double kSurvivorOnOneThread = 150e-9;
constexpr double kSurvivorSymbol = 2e-9;
constexpr double kSymbolsPerLookup = 128;  // Hashing so many takes as long again.

}  // namespace warpmatch::tuning
