// Compiled kernels on disk. Any fault here is a miss.
//
// A file is a line with the format's version, the key's length and a checksum, then the whole key, then the code.
// It is published by renaming, so readers never see half of one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/arithmetic.hpp"

namespace warpmatch::gpu {

class KernelCache {
 public:
  static constexpr std::uint64_t kDefaultCapacity = 64 * kMiB;

  // An empty folder name turns the cache off.
  explicit KernelCache(std::string folder, std::uint64_t capacity = kDefaultCapacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  // $XDG_CACHE_HOME/warpmatch or ~/.cache/warpmatch; none if $WARPMATCH_NO_CACHE is set.
  static std::string default_folder();

  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  // The oldest files make room.
  void store(std::string_view key, std::string_view code) const;

 private:
  [[nodiscard]] std::string path_for(std::string_view key) const;
  [[nodiscard]] bool is_private() const;
  void evict() const;

  std::string folder_;
  std::uint64_t capacity_;
};

}  // namespace warpmatch::gpu
