#include "search/text_rule.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace warpmatch {

void enforce(TextRule rule, const Chunk& chunk, std::string_view name) {
  if (rule == TextRule::any) return;
  const std::string_view text = chunk.text;
  std::size_t position = find_non_ascii(text);
  std::string_view why =
      "is not all ASCII, which -k does not support under utf8; --alphabet bytes counts errors in bytes";
  if (rule == TextRule::folds_as_ascii) {
    constexpr std::string_view kKelvinSign = "\xE2\x84\xAA";
    constexpr std::string_view kLongS = "\xC5\xBF";
    position = std::min(text.find(kKelvinSign, position), text.find(kLongS, position));
    why = "has a Kelvin sign or a long s, which -i does not fold under utf8; --alphabet bytes folds only ASCII";
  }
  if (position >= text.size()) return;
  RecordCursor cursor(chunk);
  const Record record = cursor.seek(static_cast<std::uint32_t>(position));
  if (chunk.layout == Layout::single) fail(ErrorKind::input, "{} {}", name, why);
  fail(ErrorKind::input, "{}: {} {} {}", name, chunk.layout == Layout::lines ? "line" : "record",
       escape(cursor.name(record)), why);
}

}  // namespace warpmatch
