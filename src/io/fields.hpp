// Writes the fields of a row into memory that has room for them. Each is followed by a tab.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "base/characters.hpp"
#include "warpmatch/hits.hpp"

namespace warpmatch::io {

class Fields {
 public:
  // Enough for the numbers, the strand, the separators and the fixed words of any row.
  static constexpr std::size_t kFixedBytes = 256;

  explicit Fields(char* out) : out_(out) {}
  Fields& plain(std::string_view text) { return close(std::ranges::copy(text, out_).out); }
  Fields& escaped(std::string_view text) { return close(write_escaped(out_, text)); }
  Fields& number(std::uint64_t value) { return close(std::to_chars(out_, out_ + kMaxDigits, value).ptr); }
  Fields& strand(Strand value) {
    *out_ = static_cast<char>(value);
    return close(out_ + 1);
  }
  // `write` takes where to write, and returns the end.
  Fields& with(auto write) { return close(write(out_)); }
  // Puts `text` in place of the last field's tab, so that the next field goes on from it.
  Fields& then(std::string_view text) {
    out_ = std::ranges::copy(text, out_ - 1).out;
    return *this;
  }
  char* end_row() { return then("\n").out_; }

 private:
  static constexpr std::size_t kMaxDigits = 20;

  Fields& close(char* end) {
    *end = '\t';
    out_ = end + 1;
    return *this;
  }
  char* out_;
};

}  // namespace warpmatch::io
