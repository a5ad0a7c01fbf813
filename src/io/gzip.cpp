#include "io/gzip.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"

namespace warpmatch::io {
namespace {

class GzipStream final : public ByteStream {
 public:
  GzipStream(std::shared_ptr<ByteStream> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {
    isal_inflate_init(&state_);
  }

  std::size_t read(std::span<char> out) override {
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = static_cast<std::uint32_t>(std::min(out.size(), kGiB));
    const std::uint32_t room = state_.avail_out;
    while (state_.avail_out == room) {
      if (!in_member_ && !begin_member()) break;
      inflate();
    }
    produced_ += room - state_.avail_out;
    return room - state_.avail_out;
  }

  [[nodiscard]] bool is_ready() const override {
    return state_.avail_in > 0 || (in_member_ && state_.avail_out == 0) || source_->is_ready();
  }

  [[nodiscard]] std::optional<std::uint64_t> remaining() const override {
    const std::optional<std::uint64_t> unread = source_->remaining();
    if (!unread) return std::nullopt;
    const double ratio = static_cast<double>(produced_ + 1) / static_cast<double>(fetched_ - state_.avail_in + 1);
    return static_cast<std::uint64_t>(static_cast<double>(*unread + state_.avail_in) * ratio);
  }

 private:
  // False at the end of the source.
  bool refill() {
    if (state_.avail_in > 0) return true;
    state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
    state_.avail_in = static_cast<std::uint32_t>(source_->read(input_));
    fetched_ += state_.avail_in;
    return state_.avail_in > 0;
  }

  std::uint8_t next_byte() {
    if (!refill()) fail_truncated();
    --state_.avail_in;
    return *state_.next_in++;
  }

  void skip(std::size_t bytes) {
    for (; bytes > 0; --bytes) next_byte();
  }

  // Tapes and some writers pad the file with zeros.
  bool begin_member() {
    while (refill() && *state_.next_in == 0) next_byte();
    if (state_.avail_in == 0) {
      // Only its empty last member tells a whole bgzip file from one that was cut between members.
      if (is_bgzip_ && state_.total_out > 0) {
        fail(ErrorKind::input, "{}: the bgzip stream is truncated: its end marker is missing", name_);
      }
      return false;
    }
    skip_header();
    const auto position = std::tuple(state_.next_in, state_.avail_in, state_.next_out, state_.avail_out);
    isal_inflate_reset(&state_);
    std::tie(state_.next_in, state_.avail_in, state_.next_out, state_.avail_out) = position;
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    in_member_ = true;
    return true;
  }

  // Read here, a byte at a time, so that a header may be split between reads and each fault has its own message.
  void skip_header() {
    enum Flag : std::uint8_t { header_crc = 2, extra = 4, file_name = 8, comment = 16, reserved = 0xE0 };
    constexpr std::uint8_t kDeflate = 8;
    constexpr std::size_t kTimeAndSystemBytes = 6;
    for (const char expected : kGzipMagic) {
      if (static_cast<char>(next_byte()) != expected) fail_damaged("other bytes follow its end");
    }
    const std::uint8_t method = next_byte();
    const std::uint8_t flags = next_byte();
    if (method != kDeflate || (flags & reserved) != 0) fail_damaged("its header is invalid");
    skip(kTimeAndSystemBytes);
    std::string extra_field;
    if ((flags & extra) != 0) {
      const std::size_t low = next_byte();
      extra_field.resize(low + (std::size_t{next_byte()} << 8));
      for (char& byte : extra_field) byte = static_cast<char>(next_byte());
    }
    is_bgzip_ = extra_field.starts_with("BC\2");
    for (const Flag string : {file_name, comment}) {
      while ((flags & string) != 0 && next_byte() != 0) {
      }
    }
    if ((flags & header_crc) != 0) skip(2);
  }

  void inflate() {
    const std::uint32_t room = state_.avail_out;
    const int status = isal_inflate(&state_);
    if (status != ISAL_DECOMP_OK) {
      fail_damaged(status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it cannot be decoded");
    }
    in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
    if (in_member_ && state_.avail_out == room && !refill()) fail_truncated();
  }

  [[noreturn]] void fail_truncated() const { fail(ErrorKind::input, "{}: the gzip stream is truncated", name_); }
  [[noreturn]] void fail_damaged(std::string_view why) const {
    fail(ErrorKind::input, "{}: the gzip stream is damaged: {}", name_, why);
  }

  std::shared_ptr<ByteStream> source_;
  std::string name_;
  inflate_state state_;
  std::array<char, 128 * kKiB> input_;
  bool in_member_ = false;
  bool is_bgzip_ = false;
  std::uint64_t fetched_ = 0;
  std::uint64_t produced_ = 0;
};

}  // namespace

std::shared_ptr<ByteStream> decompress_gzip(std::shared_ptr<ByteStream> source, std::string name) {
  return std::make_shared<GzipStream>(std::move(source), std::move(name));
}

}  // namespace warpmatch::io
