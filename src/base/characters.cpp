#include "base/characters.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "base/fail.hpp"
#include "base/formatted.hpp"

namespace warpmatch {
namespace {

char* write_hex(char* out, std::string_view prefix, unsigned char byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  out = std::ranges::copy(prefix, out).out;
  *out++ = kDigits[byte >> 4];
  *out++ = kDigits[byte & 15];
  return out;
}

template <bool kIsJson>
char* write_with_escapes(char* out, std::string_view text) {
  constexpr std::string_view kNamed = "\\\t\n\r\"";
  constexpr std::string_view kNames = "\\tnr\"";
  for (std::size_t at = 0; at < text.size();) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= ' ' && byte <= '~' && byte != '\\' && !(kIsJson && byte == '"')) {
      *out++ = text[at++];
    } else if (const std::size_t length = byte < 0x80 ? 0 : decode_utf8(text.substr(at)).length; length > 0) {
      out = std::copy_n(text.data() + at, length, out);
      at += length;
    } else if (const std::size_t named = kNamed.find(text[at++]); named != std::string_view::npos) {
      *out++ = '\\';
      *out++ = kNames[named];
    } else {
      out = write_hex(out, !kIsJson ? "\\x" : byte < 0x80 ? "\\u00" : "\\\\x", byte);
    }
  }
  return out;
}

}  // namespace

std::string why_not_dna(std::string_view pattern) {
  const auto* bad = std::ranges::find(pattern, 0U, bases_of);
  if (bad == pattern.end()) return {};
  std::string_view advice = "remove it, or for text that is not DNA give --alphabet bytes";
  if (to_upper(*bad) == 'I' &&
      std::ranges::all_of(pattern, [](char c) { return bases_of(c) != 0 || to_upper(c) == 'I'; }))
    advice = "for inosine write N, and for text that is not DNA give --alphabet bytes";
  if (pattern.starts_with("5'") || pattern.find_first_of("/*") != std::string_view::npos)
    advice = "give the bases alone, without 5' and 3' or modifications";
  if (pattern.find(".fa") != std::string_view::npos || pattern.ends_with(".txt"))
    advice = "a file of patterns goes after -f";
  if (pattern.find_first_of(" \t,;") != std::string_view::npos)
    advice = "give each sequence alone, without spaces or columns, or for a table give --patterns-as table";
  if (pattern.front() == '>') advice = "for a FASTA file give --patterns-as fasta";
  const std::string_view rest(bad, pattern.end());
  return formatted("has {}, which is not an IUPAC nucleotide letter; {}",
                   quote(rest.substr(0, std::max<std::size_t>(decode_utf8(rest).length, 1))), advice);
}

std::optional<char> hex_byte(std::string_view text) {
  std::uint8_t byte = 0;
  if (text.size() < 2 || std::from_chars(text.data(), text.data() + 2, byte, 16).ptr != text.data() + 2) return {};
  return static_cast<char>(byte);
}

std::string_view skip_space(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}

std::string_view trim(std::string_view text) {
  text = skip_space(text);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_stored_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string_view take_line(std::string_view& text) {
  std::string_view line = take_stored_line(text);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

Decoded decode_utf8(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  return length > 0 ? Decoded{static_cast<unsigned>(code_point), static_cast<std::size_t>(length)} : Decoded{};
}

// utf8proc has only the full folding. Where that gives several code points, the simple one is the lower case, except
// for the Turkish dotted I, which has none.
unsigned fold_case(unsigned code_point) {
  constexpr unsigned kDottedI = 0x130;
  const auto given = static_cast<utf8proc_int32_t>(code_point);
  std::array<utf8proc_int32_t, 4> folded{};
  if (utf8proc_decompose_char(given, folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr) == 1)
    return static_cast<unsigned>(folded[0]);
  return code_point == kDottedI ? code_point : static_cast<unsigned>(utf8proc_tolower(given));
}

bool is_word_character(unsigned code_point) {
  if (code_point < 0x80) return is_letter(static_cast<char>(code_point)) || code_point == '_' || code_point - '0' < 10;
  // The marks that any script may use are not letters to the C library either.
  constexpr std::array<std::pair<unsigned, unsigned>, 6> kSharedMarks{
      {{0x300, 0x36F}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x20D0, 0x20FF}, {0xFE00, 0xFE2F}, {0xE0100, 0xE01EF}}};
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code_point));
  if (category == UTF8PROC_CATEGORY_MN)
    return std::ranges::none_of(kSharedMarks,
                                [&](auto marks) { return code_point >= marks.first && code_point <= marks.second; });
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL && category != UTF8PROC_CATEGORY_ME;
}

char* write_utf8(char* out, unsigned code_point) {
  return out +
         utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), reinterpret_cast<utf8proc_uint8_t*>(out));
}

bool is_valid_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = static_cast<unsigned char>(text.front()) < 0x80 ? 1 : decode_utf8(text).length;
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

char* write_escaped(char* out, std::string_view text) { return write_with_escapes<false>(out, text); }

char* write_json_escaped(char* out, std::string_view text) { return write_with_escapes<true>(out, text); }

std::string escape(std::string_view text) {
  std::string result(text.size() * kMaxEscapeLength, '\0');
  result.resize(static_cast<std::size_t>(write_escaped(result.data(), text) - result.data()));
  return result;
}

}  // namespace warpmatch
