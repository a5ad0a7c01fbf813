// Every threshold that affects speed and not answers. A name in brackets is the workload of bench/ that set it;
// the others are estimates.
#pragma once

#include <cstddef>

#include "base/arithmetic.hpp"

namespace warpmatch::tuning {

// Choice of engine.
constexpr std::size_t kMaxSingleLiterals = 3;      // A GPU runs this many in the time of one set filter [word, words].
constexpr std::size_t kLeastAmbiguousKey = 6;      // An IUPAC pattern with no plain run this long goes to Myers.
constexpr double kLiteralPassRate = 1.0 / 4000;    // Probes are added until about this share of positions passes.
constexpr std::size_t kFilterWordsPerKey = 2;      // About 0.2% of other keys then pass.
constexpr std::size_t kCrowdedKey = 2;             // A key that this many variants have is avoided.
constexpr std::size_t kLeastPackedVariants = 6;    // From here CPU lanes hold patterns, not stretches of text [guide].
constexpr std::size_t kLeastScannedLength = 1024;  // Myers scans only a pattern's end: this, or
constexpr std::size_t kScannedPerError = 4;        // this times k if that is more.
constexpr unsigned kSpareBusyRows = 28;            // Beyond 2k, for costs that stay low by chance.

// Rough nanoseconds for a byte of text on one core. They only size the chunks.
constexpr double kLiteralCost = 0.05;
constexpr double kKeyFilterCost = 0.5;
constexpr double kMyersWordCost = 0.2;

// A chunk is sized to take this long on one core, or kGpuWorkFactor times as long if a GPU takes it.
constexpr double kChunkNanoseconds = 10e6;
constexpr double kGpuWorkFactor = 1000;
constexpr std::size_t kLeastChunk = 4 * kKiB;
constexpr std::size_t kChunkPerLead = 4;               // Bounds the work that margins repeat.
constexpr std::size_t kCpuChunk = 512 * kKiB;          // Stays in the L2 cache between reading and scanning.
constexpr std::size_t kGpuChunk = 2 * kMiB;            // Nearly fills the bus; more only takes longer to pin [words].
constexpr std::size_t kResidentChunk = 256 * kMiB;     // Lets resolving overlap scanning [guide].
constexpr std::size_t kResidentCountChunk = 2 * kGiB;  // A plain count has nothing to overlap [word].
constexpr unsigned kResidentThreads = 4;

// Buffers.
constexpr std::size_t kHitBuffer = 256 * kKiB;        // In ends.
constexpr std::size_t kPackPrefetchBytes = 4 * kKiB;  // [words]
constexpr std::size_t kParcelBytes = kMiB;
constexpr std::size_t kMostKeptPerLane = 64 * kMiB;  // A GPU stream whose buffers have grown larger is not reused.
constexpr std::size_t kQueuedParcelsPerThread = 4;

// `auto` starts a GPU when it expects to save more than starting and stopping CUDA costs.
constexpr double kGpuStartSeconds = 0.35;
constexpr double kBusBytesPerSecond = 30e9;
constexpr double kLeastGpuNanoseconds = 200e3;  // A search that a core does faster is not worth the round trip.
constexpr double kLeastSampleSeconds = 0.005;   // Of scanning, before a rate is believed.

// GPU launches.
constexpr std::size_t kKeyFilterBytesPerBlock = 64 * kKiB;  // Pays for copying the filter to shared memory.
constexpr unsigned kMyersThreadsPerProcessor = 1024;        // [guide]
constexpr unsigned kMyersStretchPerWarmUp = 4;              // [long]
constexpr unsigned kMaxRegisterWords = 16;
constexpr std::size_t kMyersScratchBytes = 32 * kMiB;

}  // namespace warpmatch::tuning
