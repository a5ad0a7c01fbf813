// A chunk is the unit of work: flat bytes, and where the records in them begin. Every kind of text becomes chunks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.hpp"

namespace warpmatch {

// Bytes that a chunk holds before and after the ends it owns, as far as their record goes. With them it needs nothing
// from its neighbours.
struct Margins {
  std::size_t lead = 0;
  std::size_t trail = 0;
};

// How a chunk's records are parted and named.
enum class Layout : std::uint8_t {
  single,    // One record, named ".".
  lines,     // Parted by the LF or CRLF that the text still holds, and named by number.
  numbered,  // Parted by `starts`, and named by number.
  named,     // Parted by `starts`, and named by `names`.
  indexed,   // Parted by `index`, and named by number.
};

// Where the records of a whole text begin, worked out a block at a time when they are needed.
class RecordIndex {
 public:
  static constexpr std::size_t kBlock = 256;
  using Starts = std::array<std::int64_t, kBlock + 1>;

  virtual ~RecordIndex() = default;
  // For the block that holds this byte. Its end fills what is left of `starts`. Returns its first record's number.
  virtual std::uint64_t expand(std::int64_t byte, Starts& starts) const = 0;
};

// The bytes of a chunk of whole records, as the file has them. For lines they are its text.
struct Stored {
  std::string_view bytes;
  std::uint64_t offset = 0;         // In the file, after any decompression.
  std::uint64_t first_line = 0;     // From 0, if lines are counted.
  std::vector<std::size_t> starts;  // Of the chunk's records, if that has `starts`.
  bool is_binary = false;
  std::array<Buffer, 2> pieces;  // Room for the bytes and the text,
  std::array<Buffer, 2> spills;  // and for each when a long record begins it.
};

struct Chunk {
  std::uint64_t sequence = 0;  // Its place among the chunks of a text.
  bool last = false;
  std::size_t input_bytes = 0;  // That it was made from.
  std::uint64_t records = 0;    // Of a file, up to the chunk's end.
  Layout layout = Layout::single;
  std::exception_ptr damage;  // Of the input after this chunk. It ends the search, once the chunk's hits are out.

  std::string_view text;   // In GPU memory if the source is.
  std::uint32_t from = 0;  // The chunk owns the ends in (from, to].
  std::uint32_t to = 0;

  std::uint64_t first_record = 0;  // The number of the record that starts[0] stands for.
  // Record i of the chunk begins at text[starts[i] - origin], which for the first may be before the text.
  // Without `starts`, the first record begins at text[-origin].
  std::span<const std::int64_t> starts;
  std::int64_t origin = 0;
  const RecordIndex* index = nullptr;  // Its places count as `starts` do.

  // The first record may have got its name in earlier chunks. Record i > 0 is called names[name_starts[i] ...].
  std::string first_name;
  std::string names;
  std::vector<std::size_t> name_starts;

  std::vector<std::int64_t> own_starts;  // What `starts` points to, if a reader made them.
  Stored stored;
};

// The part of a record that lies in a chunk, in the chunk's positions.
struct Record {
  std::uint64_t number = 0;  // From 0, in the whole text.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint32_t next = 0;  // Where the following record begins: after the line end, if there is one.
  std::int64_t shift = 0;  // Turns a position in the chunk into one in the record.
};

// Finds the records of positions that never decrease, in time linear in the chunk.
class RecordCursor {
 public:
  explicit RecordCursor(const Chunk& chunk) : chunk_(chunk) { block_.back() = 0; }

  // The record that holds text[position], or whose line end does.
  Record seek(std::uint32_t position);
  // Valid until the next call.
  std::string_view name(const Record& record);

 private:
  Record seek_line(std::uint32_t position);
  Record seek_indexed(std::uint32_t position);
  [[nodiscard]] Record record_between(std::uint64_t number, std::int64_t begin, std::int64_t end) const;

  const Chunk& chunk_;
  std::size_t passed_ = 0;  // Records before the one last found.
  std::uint32_t line_begin_ = 0;
  std::array<char, 20> digits_{};
  std::uint64_t first_of_block_ = 0;
  RecordIndex::Starts block_;  // Only its end is set before it is needed.
};

// Memory that a reader fills: pinned if a GPU scans it next. It lasts until the next call.
class Staging {
 public:
  virtual ~Staging() = default;
  virtual char* stage(std::size_t bytes) = 0;
};

// The one queue that all workers take from.
class ChunkSource {
 public:
  virtual ~ChunkSource() = default;

  // Makes the next chunk, from about `bytes` of input; false after the last, and even an empty text has that one.
  // Many threads may call it at once.
  // After an input error `chunk.sequence` says where it belongs, and no later chunk is made.
  // If `staging` throws, either nothing has been taken or that is such an error.
  virtual bool next(Chunk& chunk, std::size_t bytes, Staging& staging) = 0;
  // Bytes of input not yet taken, where that is known or can be estimated.
  [[nodiscard]] virtual std::optional<std::uint64_t> remaining() const = 0;
  // Likewise, of all the input.
  [[nodiscard]] virtual std::optional<std::uint64_t> size() const = 0;
  // Whether `next` may wait for another process.
  [[nodiscard]] virtual bool may_block() const { return false; }
  // The threads that a call of `next` would have to wait for.
  [[nodiscard]] virtual unsigned readers() const { return 0; }
  // Throws if bytes that chunks have shown may not have been the input's.
  virtual void vouch() const {}
  // Makes `next` return false soon, even in threads that are waiting in it.
  virtual void cancel() = 0;
};

}  // namespace warpmatch
