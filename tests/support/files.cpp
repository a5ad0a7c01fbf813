#include "support/files.hpp"

#include <zlib.h>
#include <zstd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace warpmatch::test {

Folder::Folder() : path_(std::filesystem::temp_directory_path() / "warpmatch-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::write(const std::string& name, std::string_view content) const {
  std::ofstream file(path(name), std::ios::binary);
  if (!(file << content).flush()) throw std::runtime_error("cannot write " + path(name));
  return path(name);
}

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::string gzip(std::string content) {
  constexpr int kWindowWithGzipHeader = 15 + 16;
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kWindowWithGzipHeader, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, content.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(content.data());
  stream.avail_in = static_cast<uInt>(content.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string bgzip(std::string_view content, std::size_t block_size) {
  std::string packed;
  for (std::size_t at = 0; at < content.size() + block_size; at += block_size) {
    std::string block = gzip(std::string(content.substr(std::min(at, content.size()), block_size)));
    const std::size_t last = block.size() + 7;
    block[3] = 4;
    packed += block.insert(10, {6, 0, 'B', 'C', 2, 0, static_cast<char>(last), static_cast<char>(last >> 8)});
  }
  return packed;
}

std::string zstd(std::string_view content) {
  std::string packed(ZSTD_compressBound(content.size()), '\0');
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  packed.resize(ZSTD_compress2(context, packed.data(), packed.size(), content.data(), content.size()));
  ZSTD_freeCCtx(context);
  return packed;
}

std::string utf16(std::u16string_view content, bool is_big_endian) {
  std::string bytes = is_big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char16_t unit : content) {
    for (const int shift : {0, 8}) bytes += static_cast<char>(unit >> (is_big_endian ? 8 - shift : shift));
  }
  return bytes;
}

}  // namespace warpmatch::test
