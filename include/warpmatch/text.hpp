// Where to look. A text is a sequence of records, and no hit crosses from one into the next.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "warpmatch/options.hpp"

namespace warpmatch {

namespace io {
struct Input;
}

/// Strings in Arrow's layout: record i is `bytes[offsets[i] .. offsets[i + 1])`.
struct Column {
  std::string_view bytes;
  std::span<const std::int64_t> offsets;
};

/// Text in a GPU's memory, which that GPU searches where it lies. It needs no alignment or padding.
struct DeviceText {
  const void* bytes = nullptr;
  std::uint64_t size = 0;
  /// `records + 1` offsets as in `Column`, also in GPU memory. Null: the text is one record.
  const std::int64_t* offsets = nullptr;
  std::uint64_t records = 0;
  /// The search begins when the work queued on this `CUstream` or `cudaStream_t` is done.
  void* stream = nullptr;
};

enum class InputFormat : std::uint8_t {
  automatic,
  lines,
  raw,
  fasta,
  fastq,
  pcap,  ///< Or pcapng. A record is one packet's TCP or UDP payload.
};

/// An open file or pipe, plain or gzip. It can be searched once.
class File {
 public:
  /// Reads the first bytes, to tell the format. `-` is standard input.
  explicit File(const std::string& path, InputFormat format = InputFormat::automatic);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  /// Whether it holds no bytes, and so suggests nothing.
  [[nodiscard]] bool empty() const;
  /// Never `automatic`.
  [[nodiscard]] InputFormat format() const;
  /// What the first bytes suggest: `dna` for nucleotides, `bytes` for other sequences, captures and raw input, else
  /// `utf8`.
  [[nodiscard]] Alphabet alphabet() const;

 private:
  friend class Searcher;
  std::unique_ptr<io::Input> input_;
};

/// A reference to any kind of text, for use as an argument. A string is one record.
class Text {
 public:
  // NOLINTBEGIN(google-explicit-constructor): conversion is this class's purpose.
  Text(std::string_view text) : value_(text) {}
  Text(const std::string& text) : value_(std::string_view(text)) {}
  Text(const char* text) : value_(std::string_view(text)) {}
  Text(Column column) : value_(column) {}
  Text(DeviceText text) : value_(text) {}
  Text(File& file) : value_(&file) {}
  Text(File&& file) : value_(&file) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class Searcher;
  std::variant<std::string_view, Column, DeviceText, File*> value_;
};

}  // namespace warpmatch
