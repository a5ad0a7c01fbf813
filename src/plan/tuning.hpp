// Every threshold that affects speed and not answers. A name in brackets is the workload of bench/ that set it;
// the others are estimates.
#pragma once

#include <cstddef>

#include "base/arithmetic.hpp"

namespace warpmatch::tuning {

// Choice of engine.
constexpr std::size_t kMostGpuLiterals = 4;  // In one pass, where they would not make one set.
constexpr unsigned kLeastGpuSetLength = 2;   // Two or more patterns so long are faster as a set [techniques].
constexpr unsigned kLongestGpuLiteral = 64;  // Bounds the time that a position can cost.
constexpr std::size_t kMostForShuffles = 32;
constexpr std::size_t kMostShortForShuffles = 48;  // Where patterns are too short for a hashed filter to sample.
constexpr unsigned kLeastSampledLength = 7;
constexpr std::size_t kMostForThreeShuffles = 4;
constexpr double kMostMergedPassRate = 0.02;  // Longer patterns join shorter ones if their keys stay this rare [rules].
constexpr double kLeastMatchChance = 0.09;    // That of letters in words, which are far from independent.
constexpr double kLiteralPassRate = 1.0 / 4000;    // Probes are added until about this share of positions passes.
constexpr std::size_t kLeastPackedVariants = 6;    // From here CPU lanes hold patterns, not stretches of text [guide].
constexpr std::size_t kLeastScannedLength = 1024;  // Myers scans only a pattern's end: this, or
constexpr std::size_t kScannedPerError = 4;        // this times k if that is more.
constexpr unsigned kSpareBusyRows = 28;            // Beyond 2k, for costs that stay low by chance.
constexpr double kLeastGainOfAPass = 0.05;         // A group is split only to save this share of its time.

// Sets of literals.
constexpr double kMostSampledPassRate = 0.01;  // Of keys that sampling has shortened [word-sets].
constexpr std::size_t kLeastFilterWords = 4 * kKiB;
constexpr std::size_t kMostFilterWords = 4 * kMiB;  // Stays in a GPU's L2 cache, or a CPU's last.
constexpr std::size_t kMostKeysPerSharedWord = 16;  // A GPU's filter for more lies in global memory [blocklist].
// A GPU's full filter grows past a power of two until this part of shared memory is left, as cache [word-sets].
constexpr std::size_t kSharedPerCacheByte = 7;
constexpr std::size_t kLeastTrieRoots = 64;
constexpr unsigned kAmpleTrieRoots = 256 * kKiB;  // Beyond it, four patterns share a root.
constexpr unsigned kTrieRootsPerPart = 2 * kKiB;
constexpr unsigned kMostTrieParts = 1024;
constexpr std::size_t kPatternsPerSlice = 32 * kKiB;

// When automata take over [hostile]. Work is counted in steps of a walk, each of about a word.
constexpr double kStepNanoseconds = 12;
constexpr unsigned kComparedPerStep = 32;    // Bytes, in a plain loop.
constexpr unsigned kStepsPerComparison = 2;  // Whose branches are guessed badly.
constexpr float kLeastStepsPerByte = 0.25F;  // That a core's filter is allowed; more once automata have proved slower,
constexpr float kMostStepsPerByte = 8;       // up to this.
constexpr unsigned kStepsInAdvance = 4 * kKiB;
constexpr unsigned kStepsPerAutomatonByte = 4;  // Of the patterns, to build it.
constexpr unsigned kLeastFallbackStretch = 64 * kKiB;
constexpr unsigned kFallbackStretchPerWarmUp = 8;
constexpr unsigned kLongestWithoutFallback = 256;
constexpr std::size_t kMostDenseCells = 16 * kMiB;
constexpr unsigned kBytesPerRound = 8;      // A warp may take a step in all its lanes for so much text,
constexpr unsigned kRoundsInAdvance = 128;  // and so many at once,
constexpr unsigned kAdvancedShare = 32;     // with this part of what all its text would earn.
constexpr unsigned kStepsPerRound = 50;     // Of a core, in the same time.

// Seeds. The time to build an index is weighed against the text's, but against no more than this: a GPU may search it.
constexpr double kMostWeighedText = 200e6;
constexpr double kWindowedShare = 0.1;  // Of a text whose records have a short window [barcodes].
constexpr double kDearEntries = 64e6;   // For the memory that they take, so many count double.
constexpr unsigned kMostSeedSpread = 256;
constexpr double kSymbolsPerDoubledSpread = 1.25;  // So a guide's seeds take in NGG, but not NNGRRT.
constexpr std::size_t kSeedSlotsPerEntry = 32;
constexpr unsigned kLeastSeedSlotBits = 17;  // So many fit in a core's first cache.
constexpr unsigned kLeastSuspectBlock = 32;
constexpr std::size_t kSeedEntriesPerThread = 32 * kKiB;
constexpr unsigned kSeedSlab = 16 * kKiB;  // A CPU decides for this many ends at a time whether seeds lose.
constexpr std::size_t kMostSuspectsPerSlab = kMiB;
constexpr double kCandidatesPerSuspect = 40;  // In cost.
constexpr unsigned kShortestTripledKey = 10;  // Shorter keys' bits stay in a GPU's L1 cache,
constexpr unsigned kLongestTripledKey = 12;   // and longer ones' triples would crowd its L2.
constexpr std::size_t kTripledEntriesPerThread = 128 * kKiB;

// The NFA on a CPU [one-pattern].
constexpr unsigned kNfaStretch = 3 * kKiB;
constexpr unsigned kNfaRowsPerLook = 3;       // Between tests for whether a block is dead.
constexpr unsigned kNfaLatestFirstLook = 10;  // Beyond 2k.

// Rough nanoseconds for a byte of text on one core. They only size the chunks.
constexpr double kLiteralCost = 0.05;
constexpr double kKeyFilterCost = 0.5;
constexpr double kAutomatonCost = 3;
constexpr double kTextbookCost = 1;  // For each pattern.

// What the planner weighs, in nanoseconds of one core or of a whole GPU [engines].
struct Costs {
  double myers_word;         // For a byte and a word of one variant,
  double myers_packed_word;  // or of one of many,
  unsigned myers_pack;       // which come in multiples of this.
  double nfa_set;            // For a byte and a set.
  double nfa_row;            // For a byte and a row,
  double nfa_state;          // and for each error allowed,
  double nfa_gap_state;      // or with gaps.
  double nfa_lane;           // Bits that gaps move within.
  double nfa_block;          // Bits that are abandoned together.
  double plane;              // For a byte.
  double lookup;             // For a key,
  double lookup_per_bit;     // more for each doubling of a large index,
  double bucket;             // and if it is present.
  double candidate;
  double candidate_cell;
  double suspect;
  double confirm_step;  // For a byte and a word.
  double entry;         // Building it.
};
// clang-format off
constexpr Costs kCpuCosts{.myers_word = 0.7, .myers_packed_word = 0.32, .myers_pack = 8,
                          .nfa_set = 0.025, .nfa_row = 0.007, .nfa_state = 0.0006, .nfa_gap_state = 0.0014,
                          .nfa_lane = 64, .nfa_block = 256,
                          .plane = 0.06, .lookup = 0.6, .lookup_per_bit = 0.15, .bucket = 15,
                          .candidate = 2.5, .candidate_cell = 0.3, .suspect = 40, .confirm_step = 1, .entry = 60};
constexpr Costs kGpuCosts{.myers_word = 6.5e-4, .myers_packed_word = 5.3e-4, .myers_pack = 4,
                          .nfa_set = 9e-5, .nfa_row = 1.15e-5, .nfa_state = 1.7e-6, .nfa_gap_state = 5.5e-6,
                          .nfa_lane = 96, .nfa_block = 3072,
                          .plane = 2.5e-4, .lookup = 9.5e-4, .lookup_per_bit = 1e-3, .bucket = 0.02,
                          .candidate = 0.03, .candidate_cell = 2e-3, .suspect = 0.3, .confirm_step = 3e-3, .entry = 4};
// clang-format on

// A chunk is sized to take this long on one core, or kGpuWorkFactor times as long if a GPU takes it.
constexpr double kChunkNanoseconds = 10e6;
constexpr double kGpuWorkFactor = 1000;
constexpr double kResidentWorkFactor = 20;  // With much work a byte come many hits, for all threads to share [guides].
constexpr std::size_t kLeastChunk = 4 * kKiB;
constexpr std::size_t kChunkPerLead = 4;               // Bounds the work that margins repeat.
constexpr std::size_t kCpuChunk = 512 * kKiB;          // Stays in the L2 cache between reading and scanning.
constexpr std::size_t kGpuChunk = 2 * kMiB;            // Nearly fills the bus; more only takes longer to pin [words].
constexpr std::size_t kResidentChunk = 256 * kMiB;     // Lets resolving overlap scanning [guide].
constexpr std::size_t kResidentCountChunk = 2 * kGiB;  // A plain count has nothing to overlap [word].
constexpr std::size_t kLeastResidentChunk = 16 * kMiB;
// Bytes x patterns with errors. Hits grow with both, and the last chunk's are resolved alone [guides].
constexpr std::size_t kResidentChunkWork = 32 * kGiB;
constexpr std::size_t kResidentBytesInFlight = kGiB;  // Sets the number of threads.

// Buffers.
constexpr std::size_t kHitBuffer = 256 * kKiB;    // In ends.
constexpr std::size_t kRescannedPerEnd = 4;       // Each part of a range that is split begins a pattern's length early.
constexpr std::size_t kPrefetchBytes = 4 * kKiB;  // A core's own prefetcher stops at each page [words].
constexpr std::size_t kLeastWorkerBytes = 512 * kKiB;
constexpr std::size_t kParcelBytes = kMiB;
constexpr std::size_t kMostKeptPerLane = 64 * kMiB;  // A GPU stream whose buffers have grown larger is not reused.
constexpr std::size_t kQueuedParcelsPerThread = 4;

// Many files.
constexpr std::size_t kMostOpenFiles = 2048;
constexpr std::size_t kFilesPerBatch = 32;      // [grep-tree]
constexpr int kTriesBeforeSleep = 200;          // For the lock on the list of files. [grep-tree]
constexpr std::size_t kFilesBeforeThreads = 3;  // So few small ones take less time than starting threads.

// Selecting records. A scan is cut short so that the rest of a record can be skipped once it is selected.
constexpr unsigned kEndsPerCpuScan = 2 * kKiB;
constexpr unsigned kLeastSkipWorthAScan = kKiB;
constexpr unsigned kScanAfterSkip = 512;
constexpr unsigned kScanGrowth = 4;
constexpr std::size_t kLookupsAtOnce = 16;

// `auto` starts a GPU when it expects to save more than starting and stopping CUDA costs.
constexpr double kGpuStartSeconds = 0.3;  // Beside busy cores [auto].
constexpr double kPassesOfHalving = 2;    // Each level of a traceback has half the cells of the one before.
constexpr double kBusBytesPerSecond = 30e9;
constexpr double kLeastGpuNanoseconds = 200e3;  // A search that a core does faster is not worth the round trip.
constexpr double kLeastSampleSeconds = 0.005;   // Of scanning, before a rate is believed.
constexpr double kWarmUpSeconds = 0.003;        // That each worker may have lost to cold caches and new pages [auto].

// GPU launches.
constexpr unsigned kCompilingThreads = 4;
constexpr unsigned kMostChunkThreads = 16;  // That feed a caller's kernels, unless more are asked for [techniques].
constexpr std::size_t kKeyFilterBytesPerBlock = 64 * kKiB;  // Pays for copying the filter to shared memory.
constexpr unsigned kAutomatonWarmUpsPerStretch = 3;         // [hostile]
constexpr unsigned kLeastAutomatonLanes = 16;               // Of a warp [hostile].
constexpr unsigned kLeastAutomatonStretch = 64;
constexpr unsigned kTextbookStretch = 256;            // For a thread that skips.
constexpr unsigned kMyersThreadsPerProcessor = 1024;  // [guide]
constexpr unsigned kMyersStretchPerWarmUp = 4;        // [long]
constexpr std::size_t kNfaSharedBytes = 48 * kKiB;
constexpr unsigned kEndsPerConfirmingBlock = 8 * kKiB;
constexpr unsigned kMaxRegisterWords = 16;
constexpr std::size_t kMyersScratchBytes = 32 * kMiB;

}  // namespace warpmatch::tuning
