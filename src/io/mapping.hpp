// A file in memory that may shrink while it is read. A page that has gone reads as zeros, and is remembered.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

namespace warpmatch::io {

class Mapping {
 public:
  struct Guard;

  // Null if the system refuses, or too many are open. The descriptor must outlast it.
  static std::unique_ptr<Mapping> of(int descriptor, std::size_t size);

  Mapping(int descriptor, std::string_view bytes, Guard& guard)
      : descriptor_(descriptor), bytes_(bytes), guard_(guard) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  // Whether all that has been read of it was the file's.
  [[nodiscard]] bool is_intact() const;
  // Takes whole pages out of the process's resident memory. They can still be read.
  void forget(std::size_t from, std::size_t to) const;

 private:
  int descriptor_;
  std::string_view bytes_;
  Guard& guard_;
};

}  // namespace warpmatch::io
