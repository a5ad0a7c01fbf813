// A file, a pipe or standard input.
#pragma once

#include <atomic>
#include <string>

#include "base/descriptor.hpp"
#include "io/byte_stream.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch::io {

class FileStream final : public ByteStream {
 public:
  // `-` is standard input.
  explicit FileStream(const std::string& path);

  // Whether opening and reading it keeps nobody waiting, and takes nothing from another reader.
  static bool can_be_read_early(const std::string& path);

  std::size_t read(std::span<char> out) override;
  Claim claim(std::span<char> out) override;
  [[nodiscard]] bool is_ready() const override;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;

  // For messages: escaped already.
  [[nodiscard]] const std::string& name() const { return name_; }
  // Only a regular file has a size, which is the one it had when opened. It never makes a reader wait.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] FileIdentity identity() const { return identity_; }
  [[nodiscard]] int descriptor() const { return file_.get(); }
  // These are for a regular file. After `narrow`, only those bytes are left to claim.
  void read_at(std::uint64_t offset, std::span<char> out) const { fill_from(offset, out); }
  void narrow(std::uint64_t from, std::uint64_t to);
  void extend_name(std::string_view more) { name_ += more; }
  // Where standard input stands for its next reader, if it is a regular file. Otherwise that is at its end.
  void leave_at(std::uint64_t offset) const;
  // For when nothing more will be read. Standard input stays open, for `leave_at`.
  void close();
  [[noreturn]] void fail_as_shrunk() const;
  // Makes a `read` that is waiting, and all later ones, return 0.
  void cancel() { cancelled_ = true; }

 private:
  // Shortens `out` by what it has filled.
  void fill_from(std::uint64_t offset, std::span<char>& out) const;
  [[nodiscard]] bool has_shrunk() const;
  [[nodiscard]] bool wait_for_input(int milliseconds) const;
  [[noreturn]] void fail_with(int error_number) const;

  std::string name_;
  Descriptor file_;
  const bool is_standard_input_;
  FileIdentity identity_;
  std::optional<std::uint64_t> size_;
  std::uint64_t position_ = 0;
  bool is_read_at_offsets_ = false;
  bool is_claimed_ = false;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace warpmatch::io
