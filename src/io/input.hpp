// A file that has been opened, and stripped of its compression.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/byte_stream.hpp"
#include "io/file_stream.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch::io {

constexpr std::string_view kLinesEndInCr = "its lines end in a CR alone; convert them with `tr '\\r' '\\n'`";

// Where a range of bytes has left a file's stream.
struct Cut {
  std::uint64_t earlier_lines = 0;  // If they were counted.
  // For a raw file: what comes before the stream, and how much at its end belongs to the next range.
  std::string lead;
  std::uint64_t lead_offset = 0;
  std::size_t trail = 0;
};

struct Input {
  Input(std::string given_path, bool verbatim);

  // What a File holds. Refuses one that has been moved from.
  static Input& of(const File& file);

  // Drops a byte-order mark and decodes UTF-16. Refuses encodings that would match nothing, or if `may_be_binary` warns
  // of those that it can only guess.
  void expect_text(bool may_be_binary = false);
  // Refuses files whose content a search of their bytes would miss.
  void expect_no_container() const;
  [[noreturn]] void refuse(std::string_view why) const;
  [[noreturn]] void refuse_at(std::size_t line, std::string_view why) const;
  // For the one search that it has.
  std::shared_ptr<PeekStream> take_stream();

  std::string path;
  std::shared_ptr<FileStream> file;
  std::shared_ptr<PeekStream> stream;
  bool is_decoded = false;       // Else the stream has the file's own bytes,
  std::uint64_t text_begin = 0;  // from this one on.
  bool is_empty = false;
  InputFormat format = InputFormat::raw;
  Alphabet alphabet = Alphabet::bytes;
  std::string field;
  bool lacks_field = false;  // In its first lines.
  Cut cut;
  std::vector<std::string> warnings;
};

}  // namespace warpmatch::io
