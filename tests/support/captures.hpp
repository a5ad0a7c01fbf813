// Packets and capture files, built by hand.
#pragma once

#include <string>
#include <vector>

namespace warpmatch::test::capture {

inline std::string number(std::size_t value, std::size_t bytes, bool is_big_endian = true) {
  std::string text;
  for (std::size_t i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * (is_big_endian ? bytes - 1 - i : i)));
  return text;
}

// Addresses and options spell the pattern too, so that a header which is searched shows.
inline std::string udp(const std::string& payload) { return "ACGT" + number(8 + payload.size(), 2) + "AC" + payload; }
inline std::string tcp(const std::string& payload) { return "ACGTACGTACGT\x60\x18--ACGTACGT" + payload; }

inline std::string ipv4(char protocol, const std::string& body, std::size_t fragment = 0) {
  return "\x46-" + number(24 + body.size(), 2) + "--" + number(fragment, 2) + '-' + protocol + "--ACGTACGTACGT" + body;
}

inline std::string ipv6(char next, const std::string& body) {
  return "\x60---" + number(body.size(), 2) + next + "-ACGTACGTACGTACGTACGTACGTACGTACGT" + body;
}

inline std::string ethernet(std::size_t type, const std::string& body) {
  return "ACGTACGTACGT" + number(type, 2) + body + "ACGT";
}

struct Writer {
  bool is_big_endian;

  [[nodiscard]] std::string word(std::size_t value, std::size_t bytes = 4) const {
    return number(value, bytes, is_big_endian);
  }
  [[nodiscard]] std::string sized(const std::string& packet) const {
    return "ACGTACGT" + word(packet.size()) + word(packet.size()) + packet;
  }
  [[nodiscard]] std::string pcap(std::size_t link, const std::vector<std::string>& packets,
                                 std::size_t magic = 0xA1B2C3D4) const {
    std::string file = word(magic) + word(2, 2) + word(4, 2) + word(0, 8) + word(65535) + word(link);
    for (const std::string& packet : packets) file += sized(packet);
    return file;
  }
  [[nodiscard]] std::string block(std::size_t type, std::string body) const {
    body.resize((body.size() + 3) / 4 * 4);
    return word(type) + word(12 + body.size()) + body + word(12 + body.size());
  }
  [[nodiscard]] std::string section() const {
    return block(0x0A0D0D0A, word(0x1A2B3C4D) + word(1, 2) + word(0, 2) + "ACGTACGT");
  }
  [[nodiscard]] std::string interface(std::size_t link) const { return block(1, word(link, 2) + word(0, 6)); }
  [[nodiscard]] std::string packet(std::size_t index, const std::string& bytes) const {
    return block(6, word(index) + sized(bytes));
  }
};

constexpr Writer kLittle{false};
constexpr Writer kBig{true};

}  // namespace warpmatch::test::capture
