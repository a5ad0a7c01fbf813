// Streams that decode another: gzip, zstd and UTF-16. A `name` is for messages.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "io/byte_stream.hpp"

namespace warpmatch::io {

// Every member or frame is read, and checked against its checksum.
std::shared_ptr<ByteStream> decompress_gzip(std::shared_ptr<ByteStream> source, std::string name);
std::shared_ptr<ByteStream> decompress_zstd(std::shared_ptr<ByteStream> source, std::string name);
// The source comes without its mark. Half of a surrogate pair becomes U+FFFD.
std::shared_ptr<ByteStream> decode_utf16(std::shared_ptr<ByteStream> source, std::string name, bool is_big_endian);

// What they share: a window on the source, and an estimate of what is left.
class Decoder : public ByteStream {
 public:
  Decoder(std::shared_ptr<ByteStream> source, std::string name) : source_(std::move(source)), name_(std::move(name)) {}

  [[nodiscard]] bool is_ready() const override { return can_go_on_ || source_->is_ready(); }

  [[nodiscard]] std::optional<std::uint64_t> remaining() const override {
    const std::optional<std::uint64_t> unread = source_->remaining();
    if (!unread) return std::nullopt;
    const double ratio = static_cast<double>(produced_ + 1) / static_cast<double>(fetched_ - input_.size() + 1);
    return static_cast<std::uint64_t>(static_cast<double>(*unread + input_.size()) * ratio);
  }

 protected:
  static constexpr std::size_t kWindow = 128 * kKiB;

  // Makes the input at least so long, which is at most kWindow. False if the source ends first.
  bool fetch(std::size_t size = 1) {
    if (input_.size() >= size) return true;
    char* const window = window_.prepare(kWindow);
    if (!input_.empty()) std::memmove(window, input_.data(), input_.size());
    for (std::size_t got = 1; got > 0 && input_.size() < size; fetched_ += got) {
      input_ = {window, input_.size()};
      got = source_->read({window + input_.size(), kWindow - input_.size()});
      input_ = {window, input_.size() + got};
    }
    return input_.size() >= size;
  }

  // Returns `size`. `can_go_on`: more may come out without more input.
  std::size_t produce(std::size_t size, bool can_go_on) {
    produced_ += size;
    can_go_on_ = can_go_on;
    return size;
  }

  [[nodiscard]] bool is_source_ready() const { return source_->is_ready(); }
  [[noreturn]] void refuse(std::string_view why) const { fail(ErrorKind::input, "{}: {}", name_, why); }

  std::string_view input_;

 private:
  std::shared_ptr<ByteStream> source_;
  std::string name_;
  Buffer window_;
  bool can_go_on_ = false;
  std::uint64_t fetched_ = 0;
  std::uint64_t produced_ = 0;
};

}  // namespace warpmatch::io
