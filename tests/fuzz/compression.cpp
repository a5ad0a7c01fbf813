// gzip, bgzip and zstd, against zlib and libzstd.
#include <zlib.h>
#include <zstd.h>

#include <memory>

#include "base/arithmetic.hpp"
#include "fuzz/target.hpp"
#include "io/decoder.hpp"
#include "support/files.hpp"

namespace warpmatch::test::fuzz {
namespace {

constexpr std::size_t kMostUnpacked = 256 * kKiB;

// Nothing if it is damaged. Both stop soon after kMostUnpacked.
std::optional<std::string> by_zlib(std::string_view packed, bool& has_wrong_block_size) {
  std::string text;
  for (std::string room(kMostUnpacked + 1, '\0'); !packed.empty() && text.size() <= kMostUnpacked;) {
    z_stream stream{};
    inflateInit2(&stream, 16 + MAX_WBITS);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(room.data());
    stream.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status != Z_STREAM_END && stream.avail_out > 0) return std::nullopt;
    text.append(room, 0, stream.total_out);
    const std::string size{static_cast<char>(stream.total_in - 1), static_cast<char>((stream.total_in - 1) >> 8)};
    has_wrong_block_size |= packed.size() > 18 && packed.substr(12, 2) == "BC" && packed.substr(16, 2) != size;
    packed.remove_prefix(std::min(packed.size(), packed.find_first_not_of('\0', stream.total_in)));
  }
  return text;
}

std::optional<std::string> by_libzstd(std::string_view packed) {
  std::string text(kMostUnpacked, '\0');
  const std::size_t size = ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size());
  return ZSTD_isError(size) != 0 ? std::nullopt : std::optional(text.substr(0, size));
}

// Hands over a few bytes at a time, as a pipe may.
class Trickle final : public io::ByteStream {
 public:
  Trickle(std::string_view bytes, std::size_t step) : rest_(bytes), step_(step) {}
  std::size_t read(std::span<char> out) override {
    const std::size_t size = rest_.copy(out.data(), std::min(out.size(), step_));
    rest_.remove_prefix(size);
    return size;
  }
  [[nodiscard]] bool is_ready() const override { return true; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return std::nullopt; }

 private:
  std::string_view rest_;
  std::size_t step_;
};

std::string drained(io::ByteStream& stream, std::size_t room_size) {
  std::string text;
  std::string room(room_size, '\0');
  for (io::Claim claim; !claim.is_last && text.size() <= kMostUnpacked; text.append(room, 0, claim.size)) {
    claim = stream.claim(room);
    if (std::span<char> unfilled; claim.fill) claim.fill(unfilled);
  }
  return text;
}

void check_compression(Bytes bytes) {
  const bool is_gzip = bytes.below(2) == 0;
  const auto step = bytes.pick<std::size_t>({kMiB, 1, 7, 30});
  const auto room = bytes.pick<std::size_t>({64 * kKiB, 3, 20, 300});
  const std::string_view packed = bytes.rest();
  if (packed.starts_with('\0')) return;
  std::string text;
  const auto error = error_of([&] {
    text = drained(*(is_gzip ? io::decompress_gzip : io::decompress_zstd)(std::make_shared<Trickle>(packed, step), "-"),
                   room);
  });
  if (text.size() > kMostUnpacked) return;
  bool has_wrong_block_size = false;  // Which is damage to bgzip, and nothing to zlib.
  const std::optional<std::string> expected = is_gzip ? by_zlib(packed, has_wrong_block_size) : by_libzstd(packed);
  if (expected && !error) require(text == *expected, "the texts differ");
  // Only in gzip is damage one thing: libzstd itself minds a frame's window only when it streams.
  if (!is_gzip) return;
  require(expected || error, "damage went unnoticed");
  require(!expected || !error || has_wrong_block_size || error->find("end marker") != std::string::npos,
          error.value_or(""));
}

std::vector<std::string> compression_seeds() {
  using namespace std::string_literals;
  const std::string text = "a rose is a rose is a rose, and by any other name it would smell as sweet\n";
  std::string named = gzip(text);
  named[3] = 4 | 8 | 16;
  named.insert(10, "\6\0RA\2\0xyname\0comment\0"s);
  std::vector<std::string> seeds;
  for (std::size_t way = 0; way < 4; ++way) {
    for (const std::string& packed : {gzip(text) + gzip("") + "\0\0"s, named, bgzip(text, 40) + gzip("x")})
      seeds.push_back(choosing(packed, {0, way, way}));
    seeds.push_back(choosing("\x50\x2A\x4D\x18\2\0\0\0xy"s + zstd(text) + zstd(""), {1, way, way}));
  }
  return seeds;
}

}  // namespace

const Target kCompression{"compression", check_compression, compression_seeds};

}  // namespace warpmatch::test::fuzz
