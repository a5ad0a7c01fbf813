#include "io/capture_blocks.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "base/limits.hpp"
#include "io/sniff.hpp"

namespace warpmatch::io {
namespace {

constexpr std::uint32_t kInterfaceBlock = 1;
constexpr std::uint32_t kOldPacketBlock = 2;
constexpr std::uint32_t kSimplePacketBlock = 3;
constexpr std::uint32_t kPacketBlock = 6;
constexpr std::uint32_t kSectionBlock = 0x0A0D0D0A;

constexpr std::size_t kLengthBytes = 4;
constexpr std::size_t kLeastBlock = 12;
constexpr std::size_t kPcapHeader = 24;
constexpr std::size_t kPacketHeader = 28;  // In pcapng, but for a simple packet.
constexpr std::string_view kDamaged = "; the capture is damaged";

// With the length that closes it.
std::size_t least_length(std::uint32_t type) {
  switch (type) {
    case kSectionBlock: return 28;
    case kInterfaceBlock: return 20;
    case kSimplePacketBlock: return 16;
    case kOldPacketBlock:
    case kPacketBlock: return kPacketHeader + kLengthBytes;
    default: return kLeastBlock;
  }
}

}  // namespace

std::optional<CaptureBlock> CaptureBlocks::read(std::string_view head) {
  if (place_ == Place::pcap_packet) return read_pcap_packet(head);
  if (place_ == Place::block) return read_block(head);
  if (place_ == Place::block_end) {
    if (head.size() < kLengthBytes) return {};
    if (number(head, 0) != block_length_)
      refuse(packets_ + (block_is_packet_ ? 0 : 1), formatted("a block's two lengths differ{}", kDamaged));
    place_ = Place::block;
    return CaptureBlock{kLengthBytes};
  }
  if (head.size() < kLeastBlock) return {};
  if (!is_capture(head)) fail(ErrorKind::input, "{}: this is not a pcap or pcapng capture", file_name_);
  return head.front() == '\n' ? read_block(head) : read_pcap_header(head);
}

void CaptureBlocks::finish(bool is_within_block, bool is_within_packet) const {
  if (place_ == Place::start && is_within_block)
    fail(ErrorKind::input, "{}: this is too short for a pcap or pcapng capture", file_name_);
  const bool is_in_last = place_ == Place::block_end ? block_is_packet_ : is_within_packet;
  if (is_within_block || place_ == Place::block_end)
    refuse(packets_ + (is_in_last ? 0 : 1), "the capture is cut short");
  if (unread_ > 0) {
    refuse(first_unread_, formatted("link type {} is not Ethernet, Linux cooked, loopback or raw IP, so {} of {} "
                                    "packets were not searched; --input raw searches all the bytes",
                                    unread_link_type_, unread_, packets_));
  }
}

std::optional<CaptureBlock> CaptureBlocks::read_pcap_header(std::string_view head) {
  if (head.size() < kPcapHeader) return {};
  is_big_endian_ = head.front() == '\xA1';
  check_version(number(head, 4, 2), 2);
  // The "modified" kind, which FRITZ!Box routers write, also names each packet's interface and protocol.
  pcap_packet_header_ = number(head, 0) == 0xA1B2CD34 ? 24 : 16;
  interfaces_ = {{number(head, 20) & 0xFFFF, 0}};  // The other bits describe a checksum.
  place_ = Place::pcap_packet;
  return CaptureBlock{kPcapHeader};
}

std::optional<CaptureBlock> CaptureBlocks::read_pcap_packet(std::string_view head) {
  const std::size_t header = pcap_packet_header_;
  if (head.size() < header) return {};
  // Files joined by `cat`. A packet with this time would also have to have a pcap's version for its fraction.
  const std::string_view version = head.substr(4, 4);
  if (head.front() != '\n' && is_capture(head) &&
      version == std::string_view(head.front() == '\xA1' ? "\0\2\0\4" : "\2\0\4\0", 4))
    return read_pcap_header(head);
  const std::size_t captured = number(head, 8);
  return read_packet(head, header, captured, header + captured, interfaces_.front().link_type);
}

std::optional<CaptureBlock> CaptureBlocks::read_block(std::string_view head) {
  if (head.size() < kLeastBlock - kLengthBytes) return {};
  const std::uint32_t type = number(head, 0);
  if (type == kSectionBlock) {
    if (head.size() < kLeastBlock) return {};
    if (!is_capture(head)) refuse(packets_ + 1, formatted("a section has no byte-order mark{}", kDamaged));
    is_big_endian_ = head[8] == '\x1A';
    interfaces_.clear();
  }
  const std::uint32_t length = number(head, 4);
  if (length < least_length(type) || length % 4 != 0)
    refuse(packets_ + 1, formatted("a block's length is {}{}", length, kDamaged));
  if (head.size() < least_length(type) - kLengthBytes) return {};
  std::optional<CaptureBlock> block = CaptureBlock{length - kLengthBytes};
  if (type == kSectionBlock) check_version(number(head, 12, 2), 1);
  if (type == kInterfaceBlock) interfaces_.push_back({number(head, 8, 2), number(head, 12)});
  if (type == kPacketBlock || type == kSimplePacketBlock || type == kOldPacketBlock)
    block = read_packet_block(head, type, block->size);
  if (!block) return {};
  place_ = Place::block_end;
  block_length_ = length;
  block_is_packet_ = block->is_packet;
  return block;
}

std::optional<CaptureBlock> CaptureBlocks::read_packet_block(std::string_view head, std::uint32_t type,
                                                             std::size_t size) {
  const bool is_simple = type == kSimplePacketBlock;
  const std::uint32_t index = is_simple ? 0 : number(head, 8, type == kOldPacketBlock ? 2 : 4);
  if (index >= interfaces_.size())
    refuse(packets_ + 1, formatted("its interface, {}, is not described{}", index, kDamaged));
  const auto [link_type, snap_length] = interfaces_[index];
  const std::size_t header = is_simple ? kLeastBlock : kPacketHeader;
  const std::size_t captured =
      is_simple ? std::min(number(head, 8), snap_length != 0 ? snap_length : ~0U) : number(head, 20);
  if (header + captured > size) refuse(packets_ + 1, formatted("it is longer than its block{}", kDamaged));
  return read_packet(head, header, captured, size, link_type);
}

std::optional<CaptureBlock> CaptureBlocks::read_packet(std::string_view head, std::size_t header, std::size_t captured,
                                                       std::size_t size, std::uint32_t link_type) {
  if (captured > kMaxPacketLength)
    refuse(packets_ + 1, formatted("its length of {} is above the limit of 1 MiB{}", captured, kDamaged));
  const std::optional<Payload> payload = find_payload(link_type, head.substr(header), captured);
  if (!payload) return {};
  ++packets_;
  if (payload->to == 0 && !is_known_link(link_type) && unread_++ == 0) {
    first_unread_ = packets_;
    unread_link_type_ = link_type;
  }
  return CaptureBlock{size, true, {header + payload->from, header + payload->to}};
}

// Another major version would lay its packets out otherwise.
void CaptureBlocks::check_version(std::uint32_t major, std::uint32_t known) const {
  if (major != known) refuse(packets_ + 1, formatted("the format's version is {}, but only {} is known", major, known));
}

std::uint32_t CaptureBlocks::number(std::string_view head, std::size_t at, std::size_t bytes) const {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < bytes; ++i)
    value = (value << 8) | static_cast<std::uint8_t>(head[at + (is_big_endian_ ? i : bytes - 1 - i)]);
  return value;
}

void CaptureBlocks::refuse(std::uint64_t packet, std::string_view why) const {
  fail(ErrorKind::input, "{}: packet {}: {}", file_name_, packet, why);
}

}  // namespace warpmatch::io
