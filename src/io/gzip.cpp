// gzip (RFC 1952) through ISA-L. A bgzip block states its size, so runs of them are inflated in parallel, by
// libdeflate.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <new>
#include <vector>

#include "base/bytes.hpp"
#include "io/decoder.hpp"
#include "io/sniff.hpp"

namespace warpmatch::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kBgzipHeaderBytes = 18;
constexpr std::size_t kGzipTrailerBytes = 8;
constexpr std::size_t kLargestBgzipBlock = 64 * kKiB;  // Packed or not.

std::size_t little_endian(std::string_view bytes) {
  std::size_t value = 0;
  for (std::size_t at = bytes.size(); at-- > 0;) value = (value << 8) | static_cast<std::uint8_t>(bytes[at]);
  return value;
}

// Each subfield has two letters and a length.
bool has_bgzip_subfield(std::string_view extra) {
  for (; extra.size() >= 4; extra.remove_prefix(std::min(extra.size(), 4 + little_endian(extra.substr(2, 2))))) {
    if (extra.starts_with("BC\2\0"sv)) return true;
  }
  return false;
}

class GzipStream final : public Decoder {
 public:
  GzipStream(std::shared_ptr<ByteStream> source, std::string name) : Decoder(std::move(source), std::move(name)) {
    isal_inflate_init(&state_);
  }

  std::size_t read(std::span<char> out) override {
    std::size_t size = 0;
    while (size == 0 && (in_member_ || begin_member())) size = inflate(out);
    return produce(size, !input_.empty() || (in_member_ && size == out.size()));
  }

  Claim claim(std::span<char> out) override {
    std::size_t size = 0;
    auto blocks = std::make_shared<Blocks>();
    while (!in_member_ && (size == 0 || is_source_ready())) {
      const std::string_view block = next_block();
      const std::size_t length = block.empty() ? 0 : little_endian(block.substr(block.size() - 4));
      if (block.empty() || length > std::min(kLargestBgzipBlock, out.size() - size)) break;
      blocks->packed.append(block);
      blocks->sizes.emplace_back(block.size(), length);
      input_.remove_prefix(block.size());
      size += length;
      is_bgzip_ = true;
      was_empty_ = length == 0;
    }
    if (blocks->sizes.empty()) return ByteStream::claim(out);
    return {produce(size, !input_.empty()), false,
            [this, blocks, claimed = out.first(size)](std::span<char>& unfilled) {
              inflate_blocks(*blocks, unfilled = claimed);
            }};
  }

 private:
  struct Blocks {
    Buffer packed;
    std::vector<std::pair<std::size_t, std::size_t>> sizes;  // Packed and not.
  };

  // Empty unless a whole bgzip block comes next.
  std::string_view next_block() {
    if (!fetch(kBgzipHeaderBytes) || !input_.starts_with("\x1F\x8B\x08\x04") || input_.substr(10, 6) != "\6\0BC\2\0"sv)
      return {};
    const std::size_t size = little_endian(input_.substr(16, 2)) + 1;
    return size > kBgzipHeaderBytes + kGzipTrailerBytes && fetch(size) ? input_.substr(0, size) : ""sv;
  }

  void inflate_blocks(const Blocks& blocks, std::span<char>& out) const {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    const char* packed = blocks.packed.view().data();
    for (const auto& [packed_size, size] : blocks.sizes) {
      std::size_t used = 0;
      if (libdeflate_gzip_decompress_ex(inflater.get(), packed, packed_size, out.data(), size, &used, nullptr) !=
              LIBDEFLATE_SUCCESS ||
          used != packed_size) {
        fail_damaged("a block cannot be decoded, or its checksum is wrong");
      }
      packed += packed_size;
      out = out.subspan(size);
    }
  }

  std::uint8_t next_byte() {
    if (!fetch()) fail_truncated();
    const auto byte = static_cast<std::uint8_t>(std::exchange(input_, input_.substr(1)).front());
    header_sum_ = crc32_gzip_refl(header_sum_, &byte, 1);
    return byte;
  }

  std::size_t next_two_bytes() {
    const std::size_t low = next_byte();
    return low + (std::size_t{next_byte()} << 8);
  }

  void skip(std::size_t bytes) {
    for (; bytes > 0; --bytes) next_byte();
  }

  // Tapes and some writers pad the file with zeros.
  bool begin_member() {
    while (fetch() && input_.front() == '\0') input_.remove_prefix(1);
    if (input_.empty()) {
      // Only its empty last member tells a whole bgzip file from one that was cut between members.
      if (is_bgzip_ && !was_empty_) refuse("the bgzip stream is truncated: its end marker is missing");
      return false;
    }
    skip_header();
    isal_inflate_reset(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    in_member_ = was_empty_ = true;
    return true;
  }

  // Read here, a byte at a time, so that a header may be split between reads and each fault has its own message.
  void skip_header() {
    enum Flag : std::uint8_t { header_crc = 2, extra = 4, file_name = 8, comment = 16, reserved = 0xE0 };
    constexpr std::uint8_t kDeflate = 8;
    constexpr std::size_t kTimeAndSystemBytes = 6;
    header_sum_ = 0;
    for (const char expected : kGzipMagic) {
      if (static_cast<char>(next_byte()) != expected) fail_damaged("other bytes follow its end");
    }
    const std::uint8_t method = next_byte();
    const std::uint8_t flags = next_byte();
    if (method != kDeflate || (flags & reserved) != 0) fail_damaged("its header is invalid");
    skip(kTimeAndSystemBytes);
    std::string extra_field((flags & extra) != 0 ? next_two_bytes() : 0, '\0');
    for (char& byte : extra_field) byte = static_cast<char>(next_byte());
    is_bgzip_ = has_bgzip_subfield(extra_field);
    for (const Flag string : {file_name, comment}) {
      while ((flags & string) != 0 && next_byte() != 0) {
      }
    }
    const std::size_t sum = header_sum_ & 0xFFFF;
    if ((flags & header_crc) != 0 && next_two_bytes() != sum) fail_damaged("its header's checksum is wrong");
  }

  std::size_t inflate(std::span<char> out) {
    const auto room = static_cast<std::uint32_t>(std::min(out.size(), kGiB));
    state_.next_in = const_cast<std::uint8_t*>(as_bytes(input_.data()));
    state_.avail_in = static_cast<std::uint32_t>(input_.size());
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = room;
    const int status = isal_inflate(&state_);
    if (status != ISAL_DECOMP_OK) {
      fail_damaged(status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it cannot be decoded");
    }
    input_.remove_prefix(input_.size() - state_.avail_in);
    const std::size_t size = room - state_.avail_out;
    was_empty_ = was_empty_ && size == 0;
    in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
    if (in_member_ && size == 0 && !fetch()) fail_truncated();
    return size;
  }

  [[noreturn]] void fail_truncated() const { refuse("the gzip stream is truncated"); }
  [[noreturn]] void fail_damaged(std::string_view why) const {
    refuse(formatted("the gzip stream is damaged: {}", why));
  }

  inflate_state state_;
  std::uint32_t header_sum_ = 0;
  bool in_member_ = false;
  bool is_bgzip_ = false;   // The last member,
  bool was_empty_ = false;  // so far.
};

}  // namespace

std::shared_ptr<ByteStream> decompress_gzip(std::shared_ptr<ByteStream> source, std::string name) {
  return std::make_shared<GzipStream>(std::move(source), std::move(name));
}

}  // namespace warpmatch::io
