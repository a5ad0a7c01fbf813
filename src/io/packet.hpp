// Finding the TCP or UDP payload in a captured packet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace warpmatch::io {

// The bytes [from, to) of a packet. Empty for other protocols and later fragments.
struct Payload {
  std::size_t from = 0;
  std::size_t to = 0;
};

// Whether the payloads of this LINKTYPE_ can be found, or it has none.
bool is_known_link(std::uint32_t link_type);

// `head` is the first of the packet's `captured` bytes. Nothing, if its headers go on beyond that.
std::optional<Payload> find_payload(std::uint32_t link_type, std::string_view head, std::size_t captured);

}  // namespace warpmatch::io
