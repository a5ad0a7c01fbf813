// Fewer bytes over the bus. Text in pageable memory has to be copied to pinned memory anyway, and is packed on the way.
//
// A plan cannot tell apart the bytes that match nothing, nor those with one code. So a byte travels as the number of
// its class, and the GPU puts one byte of that class in its place. kernels/unpack.cuh has the layout.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/kernels/jobs.hpp"
#include "plan/variants.hpp"

namespace warpmatch::gpu {

struct Packing {
  // Nothing, if the patterns hold too many different bytes.
  static std::optional<Packing> of(const Variants& variants);

  [[nodiscard]] std::size_t group_bytes() const { return std::size_t{kPackedRowBytes} * (packed_rows(bits) + 1); }
  [[nodiscard]] std::size_t packed_group_bytes() const { return group_bytes() - kPackedRowBytes; }

  // Writes whole groups, past the cache. `out` is aligned to 64 bytes.
  void pack(std::string_view text, char* out) const;

  u32 bits = 0;
  std::array<u8, 256> class_of{};  // 0 for bytes that match nothing.
  std::array<u8, kMaxPackedClasses> examples{};
  std::vector<u8> high_nibbles;  // Of the bytes whose class is not 0.
};

}  // namespace warpmatch::gpu
