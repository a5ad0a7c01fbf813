// Where to look. A text is a sequence of records, and no hit crosses from one into the next.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "warpmatch/error.hpp"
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

/// Strings that may lie anywhere, as those of a vector or of Arrow's views do. A search reads them in place where they
/// are side by side, and otherwise gathers them a chunk at a time.
struct Scattered {
  /// Some strings together.
  struct Extent {
    std::uint64_t size = 0;
    const char* bytes = nullptr;  ///< Where they begin, if they are known to lie side by side.
  };

  std::uint64_t count = 0;
  /// Fills `strings` with those from `first` on. Many threads call it at once, and for each string several times.
  std::function<void(std::uint64_t first, std::span<std::string_view> strings)> get{};
  /// May be given, where it is faster than `get`. Strings that lie side by side are then got only near a hit.
  std::function<Extent(std::uint64_t first, std::uint64_t count)> measure{};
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
  /// In place of `offsets`, for those of 32 bits.
  const std::int32_t* narrow_offsets = nullptr;
};

enum class InputFormat : std::uint8_t {
  automatic,
  lines,
  raw,
  fasta,
  fastq,
  pcap,   ///< Or pcapng. A record is one packet's TCP or UDP payload.
  jsonl,  ///< A record is the decoded string in one field of a line's object; empty if it is missing or null.
};

/// `st_dev` and `st_ino`, as `stat` gives them.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  friend bool operator==(FileIdentity, FileIdentity) = default;
};

struct FileOptions {
  InputFormat format = InputFormat::automatic;
  /// Of JSON Lines, which it makes `automatic` choose. Unset: `text`.
  std::optional<std::string> field{};
  /// Takes the bytes as they are stored: nothing is decompressed or converted, and a byte-order mark stays.
  bool verbatim = false;
  /// The file that results are written to. It is refused, since it would feed itself.
  std::optional<FileIdentity> output{};
};

/// An open file or pipe: plain, gzip or zstd, in UTF-8 or UTF-16. It can be searched once.
class File {
 public:
  /// Reads the first bytes, to tell the format. `-` is standard input.
  explicit File(const std::string& path, InputFormat format = InputFormat::automatic);
  File(const std::string& path, const FileOptions& options);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] const std::string& path() const;
  /// Whether it holds no bytes, and so suggests nothing.
  [[nodiscard]] bool empty() const;
  /// Never `automatic`.
  [[nodiscard]] InputFormat format() const;
  /// What the first bytes suggest: `dna` for nucleotides, `bytes` for other sequences, captures and raw input, else
  /// `utf8`.
  [[nodiscard]] Alphabet alphabet() const;
  /// Whether a `ByteRange` can take a part of it: it is a regular file, not compressed, not in UTF-16, not a capture,
  /// and if FASTQ not wrapped.
  [[nodiscard]] bool is_divisible() const;
  /// Why it may not be read as was meant, for people to read.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  friend struct io::Input;
  std::unique_ptr<io::Input> input_;
};

/// The records of a file that begin in `[from, to)`; of a raw file, the hits that end in `(from, to]`. Ranges that
/// cover a file have each of its hits once. A file that is not divisible, or is raw under `Report::best` or an
/// `Observer::record`, belongs whole to the range that holds its first byte.
struct ByteRange {
  std::uint64_t from = 0;
  std::uint64_t to = UINT64_MAX;
  /// Reads the lines before it, so that its own keep their numbers. Otherwise records count from the range's first.
  bool counts_earlier_lines = false;
};

/// What became of one of `Files`. It lasts until the callback returns.
struct FileResult {
  std::string_view path;
  std::uint64_t count = 0;       ///< Of its hits, or of the records that a `Grep` selected.
  std::uint64_t records = 0;     ///< That a `Searcher` has numbered.
  bool is_binary = false;        ///< To a `Grep`, which then prints no more of it.
  const Error* error = nullptr;  ///< Why it was not read to its end. `count` and `count_by_pattern` then leave it out.
};

/// Files that are opened, decompressed and searched in parallel, and whose hits come file by file. A hit does not
/// name its file: the callbacks come between the files' hits, and their counts split the array of `find_all`.
struct Files {
  /// These paths, for one search.
  static Files at(std::vector<std::string> paths, FileOptions options = {});

  /// The next path, or nothing after the last. It is called one call at a time, well ahead of the other callbacks and
  /// beside them. The search waits for it, so it must not wait for the search.
  std::function<std::optional<std::string>()> next_path{};
  FileOptions options{};
  /// One that is open already, and comes before the paths.
  File* first = nullptr;
  /// These are called as a sink is: before a readable file's hits, and after every file's. `finished` returns false to
  /// stop the search. Without it, the first file's error comes out of the search.
  std::function<void(const File&)> opened{};
  std::function<bool(const FileResult&)> finished{};
  /// For a `Searcher`: the part to search of each file, counted from 0. Many threads call it at once. Unset: all.
  std::function<ByteRange(std::uint64_t file)> range_of{};
};

/// A reference to any kind of text, for use as an argument. A string is one record.
class Text {
 public:
  // NOLINTBEGIN(google-explicit-constructor): conversion is this class's purpose.
  Text(std::string_view text) : value_(text) {}
  Text(const std::string& text) : value_(std::string_view(text)) {}
  Text(const char* text) : value_(std::string_view(text)) {}
  Text(Column column) : value_(column) {}
  Text(const Scattered& strings) : value_(&strings) {}
  Text(DeviceText text) : value_(text) {}
  Text(File& file) : value_(&file) {}
  Text(File&& file) : value_(&file) {}
  Text(const Files& files) : value_(&files) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class Searcher;
  std::variant<std::string_view, Column, const Scattered*, DeviceText, File*, const Files*> value_;
};

}  // namespace warpmatch
