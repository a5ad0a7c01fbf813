// The framing of pcap and pcapng files (the IETF's drafts opsawg-pcap and opsawg-pcapng), as a sequence of blocks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/packet.hpp"

namespace warpmatch::io {

// A file's header, a packet with its own, a pcapng block, or the length that closes one.
struct CaptureBlock {
  std::size_t size;
  bool is_packet = false;
  Payload payload{};  // Within the block.
};

class CaptureBlocks {
 public:
  explicit CaptureBlocks(std::string file_name) : file_name_(std::move(file_name)) {}

  // The block that `head` begins. Nothing if more bytes are needed, and then it is as if there had been no call.
  // Refuses a damaged one.
  std::optional<CaptureBlock> read(std::string_view head);
  // Refuses a file that ends within a block, or whose packets could not all be searched.
  void finish(bool is_within_block, bool is_within_packet) const;

 private:
  enum class Place : std::uint8_t { start, pcap_packet, block, block_end };
  struct Interface {
    std::uint32_t link_type;
    std::uint32_t snap_length;
  };

  std::optional<CaptureBlock> read_pcap_header(std::string_view head);
  std::optional<CaptureBlock> read_pcap_packet(std::string_view head);
  std::optional<CaptureBlock> read_block(std::string_view head);
  std::optional<CaptureBlock> read_packet_block(std::string_view head, std::uint32_t type, std::size_t size);
  std::optional<CaptureBlock> read_packet(std::string_view head, std::size_t header, std::size_t captured,
                                          std::size_t size, std::uint32_t link_type);
  [[nodiscard]] std::uint32_t number(std::string_view head, std::size_t at, std::size_t bytes = 4) const;
  void check_version(std::uint32_t major, std::uint32_t known) const;
  [[noreturn]] void refuse(std::uint64_t packet, std::string_view why) const;

  std::string file_name_;
  Place place_ = Place::start;
  bool is_big_endian_ = false;
  std::size_t pcap_packet_header_ = 0;
  std::vector<Interface> interfaces_;
  std::uint32_t block_length_ = 0;
  bool block_is_packet_ = false;
  std::uint64_t packets_ = 0;

  // Packets of a link type that is not known.
  std::uint64_t unread_ = 0;
  std::uint64_t first_unread_ = 0;
  std::uint32_t unread_link_type_ = 0;
};

}  // namespace warpmatch::io
