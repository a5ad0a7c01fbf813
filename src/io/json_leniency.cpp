#include "io/json_leniency.hpp"

#include <algorithm>

#include "base/characters.hpp"

namespace warpmatch::io {
namespace {

constexpr std::size_t kUnitEscape = 6;  // \uXXXX

// Whether the text begins with the escape of a surrogate whose second digit is one of these.
bool begins_with_surrogate(std::string_view text, std::string_view digits) {
  return text.size() >= kUnitEscape && text.starts_with("\\u") && to_upper(text[2]) == 'D' &&
         digits.find(to_upper(text[3])) != std::string_view::npos && hex_byte(text.substr(4));
}

// Returns the length of the escape that `text` begins with.
std::size_t copy_escape(std::string_view text, std::string& out) {
  const bool is_pair = begins_with_surrogate(text, "89AB") && begins_with_surrogate(text.substr(kUnitEscape), "CDEF");
  if (!is_pair && begins_with_surrogate(text, "89ABCDEF")) {
    out += "\\uFFFD";
    return kUnitEscape;
  }
  const std::string_view whole = text.substr(0, is_pair ? 2 * kUnitEscape : 2);
  out += whole;
  return whole.size();
}

bool is_unusual_number(std::string_view word) {
  constexpr std::size_t kMostDigits = 18;
  if (word.starts_with('-')) word.remove_prefix(1);
  return word == "NaN" || word == "Infinity" ||
         (word.size() > kMostDigits && word.find_first_not_of("0123456789") == std::string_view::npos);
}

}  // namespace

std::string standard_json(std::string_view line) {
  std::string out;
  for (bool is_in_string = false; !line.empty();) {
    std::size_t length = std::min(line.find_first_of(is_in_string ? "\"\\" : "\"[]{}:, \t"), line.size());
    if (length > 0) {
      const std::string_view word = line.substr(0, length);
      out += !is_in_string && is_unusual_number(word) ? "0" : word;
    } else if (is_in_string && line.front() == '\\') {
      length = copy_escape(line, out);
    } else {
      is_in_string ^= line.front() == '"';
      out += line[length++];
    }
    line.remove_prefix(length);
  }
  return out;
}

}  // namespace warpmatch::io
