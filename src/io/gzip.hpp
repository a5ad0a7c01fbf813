// gzip (RFC 1952), through ISA-L.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/byte_stream.hpp"

namespace warpmatch::io {

constexpr std::string_view kGzipMagic = "\x1F\x8B";

// The bytes of all members, each checked against its CRC and length. `name` is for messages.
std::shared_ptr<ByteStream> decompress_gzip(std::shared_ptr<ByteStream> source, std::string name);

}  // namespace warpmatch::io
