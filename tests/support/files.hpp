// Files that last as long as a test.
#pragma once

#include <string>
#include <string_view>

namespace warpmatch::test {

class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string path(const std::string& name) const { return path_ + "/" + name; }
  // Returns the path.
  std::string write(const std::string& name, std::string_view content) const;  // NOLINT(modernize-use-nodiscard)

 private:
  std::string path_;
};

std::string read_file(const std::string& path);

// One member, by zlib.
std::string gzip(std::string content);
// Blocks of this size, and the empty one that marks the end.
std::string bgzip(std::string_view content, std::size_t block_size);
// One frame, with a checksum.
std::string zstd(std::string_view content);
// With a byte-order mark. Half of a surrogate pair is kept.
std::string utf16(std::u16string_view content, bool is_big_endian = false);

}  // namespace warpmatch::test
