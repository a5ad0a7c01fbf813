#include "plan/code_points.hpp"

#include <algorithm>
#include <set>

#include "base/bytes.hpp"
#include "base/characters.hpp"

namespace warpmatch {

CodePoints::CodePoints(const PatternList& patterns, bool ignore_case) : ignore_case_(ignore_case) {
  std::set<u32> seen;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    std::string_view rest = patterns.text(index);
    for (rest.remove_prefix(find_non_ascii(rest)); !rest.empty();) {
      const Decoded decoded = decode_utf8(rest);
      if (const u32 point = canonical(decoded.code_point); point >= 0x80) seen.insert(point);
      rest.remove_prefix(std::max<std::size_t>(decoded.length, 1));
    }
  }
  others_.assign(seen.begin(), seen.end());
}

u32 CodePoints::canonical(u32 code_point) const { return ignore_case_ ? fold_case(code_point) : code_point; }

u8 CodePoints::narrow(u32 canonical_point) const {
  if (canonical_point < 0x80) return static_cast<u8>(canonical_point);
  const auto found = std::ranges::lower_bound(others_, canonical_point);
  if (found == others_.end() || *found != canonical_point) return kNoMatch;
  return static_cast<u8>(0x80 + (static_cast<std::size_t>(found - others_.begin()) % kSpareBytes));
}

void CodePoints::narrow(std::string_view pattern, std::string& narrowed, std::vector<u32>& wide) const {
  while (!pattern.empty()) {
    const Decoded decoded = decode_utf8(pattern);
    const u32 point = canonical(decoded.code_point);
    narrowed.push_back(static_cast<char>(narrow(point)));
    if (shares_bytes()) wide.push_back(point < 0x80 ? 0 : point);
    pattern.remove_prefix(decoded.length);
  }
}

}  // namespace warpmatch
