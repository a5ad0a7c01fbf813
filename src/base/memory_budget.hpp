// The limit that `Resources::max_memory` sets.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"

namespace warpmatch {

class MemoryBudget {
 public:
  // 0: half of the machine's.
  explicit MemoryBudget(std::uint64_t limit) : limit_(limit) {}

  [[nodiscard]] std::uint64_t limit() const {
    if (limit_ != 0) return limit_;
    static const std::uint64_t kHalfOfMachine = usable_memory() / 2;
    return kHalfOfMachine;
  }

  // Small jobs are spared reading the cgroup's files.
  [[nodiscard]] bool allows(std::uint64_t bytes) const {
    return (limit_ == 0 && bytes < 32 * kMiB) || bytes <= limit();
  }

  void require(std::uint64_t bytes, std::string_view purpose) const {
    if (!allows(bytes)) {
      fail(ErrorKind::memory, "{} would need {} bytes of memory, but the limit is {}; raise --max-memory", purpose,
           bytes, limit());
    }
  }

 private:
  std::uint64_t limit_;
};

}  // namespace warpmatch
