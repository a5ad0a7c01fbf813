// A file that has been opened, and stripped of its compression.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/byte_stream.hpp"
#include "io/file_stream.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch::io {

struct Input {
  explicit Input(std::string given_path);

  // Drops a byte-order mark, and refuses encodings that would match nothing.
  void expect_text() const;
  // Refuses files whose content a search of their bytes would miss.
  void expect_no_container() const;
  [[noreturn]] void refuse(std::string_view why) const;
  [[noreturn]] void refuse_at(std::size_t line, std::string_view why) const;

  std::string path;
  std::shared_ptr<FileStream> file;
  std::shared_ptr<PeekStream> stream;
  bool compressed = false;
  bool is_empty = false;
  InputFormat format = InputFormat::raw;
  Alphabet alphabet = Alphabet::bytes;
};

// What a File holds. Refuses one that has been moved from.
Input& input_of(const std::unique_ptr<Input>& held);

}  // namespace warpmatch::io
