// What is searched of a chunk, where that is not the chunk as it stands: the window of each record, and under `utf8` a
// byte for each code point (plan/code_points.hpp).
//
// The excerpt is itself a chunk, with a record for each slice, so engines and the choice of hits know nothing of it.
// A record that the chunk cuts off is taken to end there: the plan's margins keep that from reaching an owned end.
#pragma once

#include <vector>

#include "base/buffer.hpp"
#include "plan/plan.hpp"

namespace warpmatch {

class Excerpt {
 public:
  static constexpr std::size_t kBytesPerByte = 6;  // Of the source, for text in a script of two bytes a letter.

  explicit Excerpt(const Plan& plan) : plan_(plan) {}

  // False if the source can be searched as it stands. It must outlast the use of the excerpt.
  bool make(const Chunk& source);

  [[nodiscard]] const Chunk& chunk() const { return chunk_; }
  [[nodiscard]] const Chunk& source() const { return *source_; }
  // For each byte, the code point if it is beyond ASCII, else 0. Null unless bytes are shared.
  [[nodiscard]] const u32* wide_text() const { return wide_.empty() ? nullptr : wide_.data(); }

  [[nodiscard]] const Record& source_record(std::uint64_t slice) const { return slices_[slice].record; }
  [[nodiscard]] u32 source_position(std::uint64_t slice, u32 position) const;
  // How many symbols end at or before a position of the source.
  [[nodiscard]] u32 symbols_through(u32 position) const;

 private:
  struct Slice {
    Record record;
    u32 source_begin;
    u32 dropped_before;
  };
  // Up to this end of a code point in the excerpt, narrowing has dropped so many bytes.
  struct Drop {
    u32 end;
    u32 dropped;
  };
  struct Known {
    u32 code_point = 0;
    u32 canonical = 0;
    u8 byte = 0;
  };

  [[nodiscard]] bool needs_narrowing(std::string_view text) const;
  [[nodiscard]] Range window_of(const Record& record) const;
  char* append_narrowed(std::string_view text, char* out);
  [[nodiscard]] u32 dropped_through(u32 position) const;

  const Plan& plan_;
  const Chunk* source_ = nullptr;
  Chunk chunk_;
  Buffer text_;
  char* begin_ = nullptr;
  std::vector<u32> wide_;
  std::vector<Slice> slices_;
  std::vector<Drop> drops_;
  std::vector<Known> known_;  // A cache, by the code point's low bits.
};

}  // namespace warpmatch
