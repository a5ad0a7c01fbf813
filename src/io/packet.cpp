#include "io/packet.hpp"

#include <algorithm>
#include <array>

namespace warpmatch::io {
namespace {

constexpr std::size_t kNoEtherType = ~std::size_t{0};

// The numbers are those of tcpdump.org's list of link-layer header types.
struct Link {
  std::uint32_t type;
  std::size_t header;
  std::size_t ether_type = kNoEtherType;  // Where it is. Without one, the IP header tells its own version.
};

constexpr std::array kLinks{
    Link{1, 14, 12},                                                               // Ethernet.
    Link{113, 16, 14}, Link{276, 20, 0},                                           // Linux cooked.
    Link{0, 4},        Link{108, 4},                                               // Loopback.
    Link{101, 0},      Link{12, 0},      Link{14, 0}, Link{228, 0}, Link{229, 0},  // Raw IP.
};

// USB, Bluetooth, CAN, D-Bus and netlink, which `dumpcap` records beside the network's interfaces.
constexpr std::array<std::uint32_t, 11> kLinksWithoutIp{186, 189, 220, 249, 187, 201, 251, 254, 227, 231, 253};

// IP protocols.
constexpr std::size_t kHopByHop = 0;
constexpr std::size_t kTcp = 6;
constexpr std::size_t kUdp = 17;
constexpr std::size_t kRouting = 43;
constexpr std::size_t kFragment = 44;
constexpr std::size_t kAuthentication = 51;
constexpr std::size_t kDestinationOptions = 60;
constexpr std::size_t kNoProtocol = 59;

class Dissector {
 public:
  Dissector(std::string_view head, std::size_t captured) : head_(head), end_(captured) {}

  std::optional<Payload> dissect(const Link& link) {
    at_ = link.header;
    const bool is_ip = link.ether_type == kNoEtherType || skip_to_ip(two_bytes(link.ether_type));
    const std::size_t version = is_ip ? byte(at_) >> 4 : 0;
    const std::size_t protocol = version == 4 ? skip_ipv4() : version == 6 ? skip_ipv6() : kNoProtocol;
    const bool has_payload = skip_transport(skip_extensions(protocol, version)) && at_ < end_;
    if (needs_more_) return {};
    return has_payload ? Payload{at_, end_} : Payload{};
  }

 private:
  // 0 beyond the packet.
  std::size_t byte(std::size_t position) {
    if (position >= end_) return 0;
    needs_more_ |= position >= head_.size();
    return needs_more_ ? 0 : static_cast<std::uint8_t>(head_[position]);
  }
  std::size_t two_bytes(std::size_t position) { return (byte(position) << 8) | byte(position + 1); }
  [[nodiscard]] bool has_stopped() const { return needs_more_ || at_ >= end_; }

  // Drops padding. A card that segments large sends leaves a length of 0.
  void limit(std::size_t from, std::size_t length) {
    if (length != 0) end_ = std::min(end_, from + length);
  }

  bool skip_to_ip(std::size_t type) {
    constexpr std::size_t kMostFrameLength = 1500;
    for (;; at_ += 4) {
      if (type <= kMostFrameLength && two_bytes(at_) == 0xAAAA) {  // IEEE 802.2 with SNAP.
        at_ += 4;
      } else if (type != 0x8100 && type != 0x88A8 && type != 0x9100) {  // Not a VLAN tag either.
        break;
      }
      type = two_bytes(at_ + 2);
    }
    if (type == 0x8864) {  // PPPoE.
      type = two_bytes(at_ + 6);
      at_ += 8;
      return type == 0x21 || type == 0x57;
    }
    if (type == 0x8847 || type == 0x8848) {  // MPLS.
      for (bool is_last = false; !is_last && !has_stopped(); at_ += 4) is_last = (byte(at_ + 2) & 1) != 0;
      return true;
    }
    return type == 0x0800 || type == 0x86DD;
  }

  std::size_t skip_ipv4() {
    constexpr std::size_t kLeastHeader = 20;
    const std::size_t header = 4 * (byte(at_) & 0x0F);
    const bool is_later_fragment = (two_bytes(at_ + 6) & 0x1FFF) != 0;
    const std::size_t protocol = byte(at_ + 9);
    limit(at_, two_bytes(at_ + 2));
    at_ += header;
    return header < kLeastHeader || is_later_fragment ? kNoProtocol : protocol;
  }

  std::size_t skip_ipv6() {
    constexpr std::size_t kHeader = 40;
    const std::size_t protocol = byte(at_ + 6);
    limit(at_ + kHeader, two_bytes(at_ + 4));
    at_ += kHeader;
    return protocol;
  }

  std::size_t skip_extensions(std::size_t protocol, std::size_t version) {
    while (!has_stopped()) {
      std::size_t length = 8;
      if (protocol == kAuthentication) {
        length += 4 * byte(at_ + 1);
      } else if (version == 6 && (protocol == kHopByHop || protocol == kRouting || protocol == kDestinationOptions)) {
        length += 8 * byte(at_ + 1);
      } else if (version != 6 || protocol != kFragment || (two_bytes(at_ + 2) >> 3) != 0) {
        return protocol;
      }
      protocol = byte(at_);
      at_ += length;
    }
    return kNoProtocol;
  }

  bool skip_transport(std::size_t protocol) {
    constexpr std::size_t kUdpHeader = 8;
    constexpr std::size_t kLeastTcpHeader = 20;
    if (protocol == kUdp) {
      if (const std::size_t length = two_bytes(at_ + 4); length >= kUdpHeader) limit(at_, length);
      at_ += kUdpHeader;
      return true;
    }
    const std::size_t header = protocol == kTcp ? 4 * (byte(at_ + 12) >> 4) : 0;
    at_ += header;
    return header >= kLeastTcpHeader;
  }

  std::string_view head_;
  std::size_t at_ = 0;
  std::size_t end_;
  bool needs_more_ = false;
};

}  // namespace

bool is_known_link(std::uint32_t link_type) {
  return std::ranges::count(kLinks, link_type, &Link::type) + std::ranges::count(kLinksWithoutIp, link_type) > 0;
}

std::optional<Payload> find_payload(std::uint32_t link_type, std::string_view head, std::size_t captured) {
  const auto* link = std::ranges::find(kLinks, link_type, &Link::type);
  return link != kLinks.end() ? Dissector(head, captured).dissect(*link) : Payload{};
}

}  // namespace warpmatch::io
