// The records of a chunk of whole ones, by their places in its stored bytes. Lines are delimited only where asked.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/chunk.hpp"
#include "warpmatch/grep.hpp"

namespace warpmatch::grep {

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] std::string_view in(std::string_view bytes) const { return {bytes.data() + begin, size()}; }
};

struct WholeRecord {
  Span stored;                // With its line end.
  Span text;                  // What is searched of it, in the chunk's text.
  std::size_t text_next = 0;  // Where the following record's text begins.
};

// The records that match, in order.
struct Selection {
  struct Matched {
    Span stored;
    std::size_t matches_end;  // Its matches follow those of the one before.
  };

  std::vector<Matched> records;
  std::vector<Span> matches;  // In the chunk's text.
};

inline char line_end_of(const GrepOptions& options) { return options.nul_ends_lines ? '\0' : '\n'; }

class Records {
 public:
  Records() = default;
  Records(const Chunk& chunk, const GrepOptions& options)
      : chunk_(&chunk),
        bytes_(chunk.stored.bytes),
        line_end_(line_end_of(options)),
        drops_cr_(!options.keeps_cr && !options.nul_ends_lines) {}

  [[nodiscard]] bool are_lines() const { return chunk_->layout == Layout::lines; }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  // The record that begins at this stored byte.
  [[nodiscard]] WholeRecord at(std::size_t begin) const {
    return are_lines() ? line(begin, begin) : listed(index_at(begin));
  }

  // The record whose text, or line end, holds this byte of the text.
  [[nodiscard]] WholeRecord around(std::size_t position) const {
    if (are_lines()) return line(last_line_start(bytes_.substr(0, position), line_end_), position);
    const auto following = std::ranges::upper_bound(chunk_->starts, static_cast<std::int64_t>(position));
    return listed(static_cast<std::size_t>(following - chunk_->starts.begin()) - 1);
  }

  // Where the record begins that ends at this stored byte.
  [[nodiscard]] std::size_t begin_before(std::size_t end) const {
    return are_lines() ? last_line_start(bytes_.substr(0, end - 1), line_end_)
                       : chunk_->stored.starts[index_at(end) - 1];
  }

  [[nodiscard]] std::size_t count(Span stored) const {
    if (!are_lines()) return index_at(stored.end) - index_at(stored.begin);
    return stored.size() == 0 ? 0 : count_byte(stored.in(bytes_).substr(0, stored.size() - 1), line_end_) + 1;
  }

 private:
  [[nodiscard]] WholeRecord line(std::size_t begin, std::size_t within) const {
    const std::size_t end = bytes_.find(line_end_, within);
    if (end == std::string_view::npos) return {{begin, size()}, {begin, size()}, size()};
    return {{begin, end + 1}, {begin, drops_cr_ && end > begin && bytes_[end - 1] == '\r' ? end - 1 : end}, end + 1};
  }

  [[nodiscard]] std::size_t index_at(std::size_t stored) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(chunk_->stored.starts, stored) -
                                    chunk_->stored.starts.begin());
  }

  [[nodiscard]] WholeRecord listed(std::size_t index) const {
    const bool is_last = index + 1 == chunk_->starts.size();
    const std::size_t end = is_last ? chunk_->text.size() : static_cast<std::size_t>(chunk_->starts[index + 1]);
    return {{chunk_->stored.starts[index], is_last ? size() : chunk_->stored.starts[index + 1]},
            {static_cast<std::size_t>(chunk_->starts[index]), end},
            end};
  }

  const Chunk* chunk_ = nullptr;
  std::string_view bytes_;
  char line_end_ = '\n';
  bool drops_cr_ = false;
};

}  // namespace warpmatch::grep
