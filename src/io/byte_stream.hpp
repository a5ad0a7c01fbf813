// Bytes that are read once, in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/buffer.hpp"

namespace warpmatch::io {

// The next bytes of a stream, which may not have been written yet.
struct Claim {
  std::size_t size = 0;
  bool is_last = false;
  // Writes them, if that is still to do. It may run beside other calls. If it throws, it has said what is left.
  std::function<void(std::span<char>& unfilled)> fill{};
};

class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Waits for at least one byte. 0 means the end.
  virtual std::size_t read(std::span<char> out) = 0;
  // Like `read`, but leaves for later what other threads can do in parallel. No `read` may follow it.
  virtual Claim claim(std::span<char> out) {
    const std::size_t size = read(out);
    return {size, size == 0};
  }
  // False if `read` would have to wait long for another process.
  [[nodiscard]] virtual bool is_ready() const = 0;
  // Bytes still to come, where that is known or can be estimated.
  [[nodiscard]] virtual std::optional<std::uint64_t> remaining() const = 0;
};

// Lets the first bytes be looked at before they are read.
class PeekStream final : public ByteStream {
 public:
  explicit PeekStream(std::shared_ptr<ByteStream> source) : source_(std::move(source)) {}

  [[nodiscard]] std::string_view head() const { return head_.view().substr(taken_); }
  // Whether the head is all that can be read.
  [[nodiscard]] bool ended() const { return ended_; }

  // Lengthens the head to at least `size` bytes, if there are as many. Earlier views of it may not last.
  std::string_view peek(std::size_t size);
  // Likewise, but waits for no slow pipe, unless the head is empty.
  std::string_view peek_ready(std::size_t size);
  void skip(std::size_t size) { taken_ += size; }

  std::size_t read(std::span<char> out) override;
  Claim claim(std::span<char> out) override;
  [[nodiscard]] bool is_ready() const override;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;

 private:
  // Damage is kept for the reader that comes to it, unless there is nothing before it.
  void read_more(std::size_t size);

  std::shared_ptr<ByteStream> source_;
  std::exception_ptr damage_;
  Buffer head_;
  std::size_t taken_ = 0;
  bool ended_ = false;
};

}  // namespace warpmatch::io
