// The limits that the manual states. Together they keep every position in a chunk within 32 bits.
#pragma once

#include <cstddef>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"

namespace warpmatch {

constexpr std::size_t kMaxErrors = 65535;
constexpr std::size_t kMaxPatternLength = 64 * kMiB;
constexpr std::size_t kMaxPatternBytes = kGiB;     // Of all patterns together, and of a pattern file.
constexpr std::size_t kMaxPatterns = 100'000'000;  // And lines of a pattern file.
constexpr std::size_t kMaxWindowFromEnd = 64 * kMiB;
constexpr std::size_t kMaxPamLength = 64;
constexpr std::size_t kMaxNameLength = 64 * kKiB;
constexpr std::size_t kMaxJsonLine = kGiB;
constexpr std::size_t kMaxPacketLength = kMiB;
constexpr std::size_t kMaxForcedChunk = 256 * kMiB;
constexpr std::size_t kMaxEnds = kGiB;  // That one scan returns.
constexpr unsigned kMaxThreads = 1024;

inline void check_threads(unsigned threads) {
  if (threads > kMaxThreads) fail(ErrorKind::request, "{} threads are above the limit of {}", threads, kMaxThreads);
}

}  // namespace warpmatch
