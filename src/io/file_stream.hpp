// A file, a pipe or standard input. Files are read, not mapped, so one that shrinks is an error and not a SIGBUS.
#pragma once

#include <atomic>
#include <string>

#include "base/descriptor.hpp"
#include "io/byte_stream.hpp"

namespace warpmatch::io {

class FileStream final : public ByteStream {
 public:
  // `-` is standard input.
  explicit FileStream(const std::string& path);

  std::size_t read(std::span<char> out) override;
  [[nodiscard]] bool is_ready() const override;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;

  // For messages: escaped already.
  [[nodiscard]] const std::string& name() const { return name_; }
  // Only a regular file has a size, which is the one it had when opened. It never makes a reader wait.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }
  // Fills `out` from a regular file. Many threads may call it at once.
  void read_at(std::uint64_t offset, std::span<char> out) const;
  // Leaves a regular file as if it had been read to the end, for whoever shares standard input.
  void skip_to_end() const;
  // Makes a `read` that is waiting, and all later ones, return 0.
  void cancel() { cancelled_ = true; }

 private:
  [[nodiscard]] bool wait_for_input(int milliseconds) const;
  [[noreturn]] void fail_with(int error_number) const;

  std::string name_;
  Descriptor file_;
  std::optional<std::uint64_t> size_;
  std::uint64_t position_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace warpmatch::io
