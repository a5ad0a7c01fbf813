#include "base/characters.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <string>

#include "base/fail.hpp"

namespace warpmatch {
namespace {

// The length of the code point that `text` begins with; 0 if it begins with an invalid byte.
std::size_t code_point_length(std::string_view text) {
  utf8proc_int32_t code_point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  return length > 0 ? static_cast<std::size_t>(length) : 0;
}

char* write_escape(char* out, unsigned char byte) {
  constexpr std::string_view kNamed = "\\\t\n\r";
  constexpr std::string_view kNames = "\\tnr";
  constexpr std::string_view kDigits = "0123456789abcdef";
  *out++ = '\\';
  if (const std::size_t named = kNamed.find(static_cast<char>(byte)); named != std::string_view::npos) {
    *out++ = kNames[named];
  } else {
    *out++ = 'x';
    *out++ = kDigits[byte >> 4];
    *out++ = kDigits[byte & 15];
  }
  return out;
}

}  // namespace

std::string why_not_dna(std::string_view pattern) {
  const auto* bad = std::ranges::find(pattern, 0U, bases_of);
  if (bad == pattern.end()) return {};
  std::string_view advice = "for other text give --alphabet bytes";
  if (pattern.find_first_of(" \t,;") != std::string_view::npos)
    advice = "give each sequence alone, without spaces or columns";
  if (pattern.front() == '>') advice = "for a FASTA file give --patterns-as fasta";
  return fmt::format("has {}, which is not an IUPAC nucleotide letter; {}", quote({bad, 1}), advice);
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

std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

bool is_valid_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = static_cast<unsigned char>(text.front()) < 0x80 ? 1 : code_point_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

char* write_escaped(char* out, std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= ' ' && byte <= '~' && byte != '\\') {
      *out++ = text[at++];
    } else if (const std::size_t length = byte < 0x80 ? 0 : code_point_length(text.substr(at)); length > 0) {
      out = std::copy_n(text.data() + at, length, out);
      at += length;
    } else {
      out = write_escape(out, byte);
      ++at;
    }
  }
  return out;
}

std::string escape(std::string_view text) {
  std::string result(text.size() * kMaxEscapeLength, '\0');
  result.resize(static_cast<std::size_t>(write_escaped(result.data(), text) - result.data()));
  return result;
}

}  // namespace warpmatch
