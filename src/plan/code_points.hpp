// Engines compare bytes, so under `utf8` each code point is narrowed to one byte before they see it.
//
// ASCII stays as it is. The patterns' other code points share the bytes 128 to 254, and all the rest become 255. If
// there are too few bytes for one each, the narrowed text only filters, and code points decide.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/types.hpp"
#include "warpmatch/patterns.hpp"

namespace warpmatch {

class CodePoints {
 public:
  static constexpr u8 kNoMatch = 0xFF;

  // The patterns are valid UTF-8.
  CodePoints(const PatternList& patterns, bool ignore_case);

  // The code point that stands for all that equal this one.
  [[nodiscard]] u32 canonical(u32 code_point) const;
  [[nodiscard]] u8 narrow(u32 canonical_point) const;
  // Appends each code point's byte to `narrowed`, and if bytes are shared, its canonical form or 0 for ASCII to `wide`.
  void narrow(std::string_view pattern, std::string& narrowed, std::vector<u32>& wide) const;

  [[nodiscard]] bool is_ascii() const { return others_.empty(); }
  [[nodiscard]] bool shares_bytes() const { return others_.size() > kSpareBytes; }

 private:
  static constexpr std::size_t kSpareBytes = 127;

  bool ignore_case_;
  std::vector<u32> others_;  // Sorted.
};

}  // namespace warpmatch
