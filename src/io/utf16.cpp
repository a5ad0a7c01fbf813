// UTF-16 as UTF-8.
#include "base/characters.hpp"
#include "io/decoder.hpp"

namespace warpmatch::io {
namespace {

class Utf16Stream final : public Decoder {
 public:
  Utf16Stream(std::shared_ptr<ByteStream> source, std::string name, bool is_big_endian)
      : Decoder(std::move(source), std::move(name)), low_byte_(is_big_endian ? 1 : 0) {}

  std::size_t read(std::span<char> out) override {
    if (decoded_.empty()) decode();
    const std::size_t size = decoded_.copy(out.data(), out.size());
    decoded_.remove_prefix(size);
    return produce(size, !decoded_.empty());
  }

 private:
  static constexpr unsigned kHighSurrogates = 0xD800;
  static constexpr unsigned kLowSurrogates = 0xDC00;
  static constexpr unsigned kSurrogateBits = 10;
  static constexpr unsigned kReplacement = 0xFFFD;

  static bool is_among(unsigned surrogates, unsigned unit) { return (unit - surrogates) >> kSurrogateBits == 0; }

  [[nodiscard]] unsigned unit_at(std::string_view text, std::size_t at) const {
    return static_cast<std::uint8_t>(text[at + low_byte_]) |
           (static_cast<unsigned>(static_cast<std::uint8_t>(text[at + 1 - low_byte_])) << 8);
  }

  void decode() {
    if (!fetch(2) && !input_.empty()) refuse("the UTF-16 text is truncated: it ends in half a character");
    if (!input_.empty() && is_among(kHighSurrogates, unit_at(input_, 0))) fetch(4);
    const std::string_view text = input_;
    char* const begin = room_.prepare(2 * text.size());
    char* out = begin;
    std::size_t at = 0;
    for (; at + 2 <= text.size(); at += 2) {
      unsigned point = unit_at(text, at);
      if (point < 0x80) {
        *out++ = static_cast<char>(point);
        continue;
      }
      const bool has_next = at + 4 <= text.size();
      if (is_among(kHighSurrogates, point) && !has_next && at > 0) break;
      if (is_among(kHighSurrogates, point) && has_next && is_among(kLowSurrogates, unit_at(text, at + 2))) {
        at += 2;
        point = 0x10000 + ((point - kHighSurrogates) << kSurrogateBits) + (unit_at(text, at) - kLowSurrogates);
      }
      out = write_utf8(out, is_among(kHighSurrogates, point) || is_among(kLowSurrogates, point) ? kReplacement : point);
    }
    input_.remove_prefix(at);
    decoded_ = {begin, out};
  }

  const std::size_t low_byte_;
  Buffer room_;
  std::string_view decoded_;
};

}  // namespace

std::shared_ptr<ByteStream> decode_utf16(std::shared_ptr<ByteStream> source, std::string name, bool is_big_endian) {
  return std::make_shared<Utf16Stream>(std::move(source), std::move(name), is_big_endian);
}

}  // namespace warpmatch::io
