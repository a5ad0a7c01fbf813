// Bytes that are read once, in order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/buffer.hpp"

namespace warpmatch::io {

class ByteStream {
 public:
  virtual ~ByteStream() = default;

  // Waits for at least one byte. 0 means the end.
  virtual std::size_t read(std::span<char> out) = 0;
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
  // Whether the head is all that is left.
  [[nodiscard]] bool ended() const { return ended_; }
  // Lengthens the head to at least `size` bytes, if there are as many. Earlier views of it may not last.
  std::string_view peek(std::size_t size);
  void skip(std::size_t size) { taken_ += size; }

  std::size_t read(std::span<char> out) override;
  [[nodiscard]] bool is_ready() const override;
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;

 private:
  std::shared_ptr<ByteStream> source_;
  Buffer head_;
  std::size_t taken_ = 0;
  bool ended_ = false;
};

}  // namespace warpmatch::io
