// Passes over bytes, in SIMD. None reads outside its input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace warpmatch {

inline const std::uint8_t* as_bytes(const char* text) { return reinterpret_cast<const std::uint8_t*>(text); }

std::size_t count_byte(std::string_view text, char byte);
inline std::size_t count_newlines(std::string_view text) { return count_byte(text, '\n'); }

// The position just after the last line end, or 0.
std::size_t last_line_start(std::string_view text, char line_end = '\n');

// The position of the first byte above 127, or the text's size.
std::size_t find_non_ascii(std::string_view text);

// Appends the position of each white-space byte.
void find_white_space(std::string_view text, std::vector<std::uint32_t>& positions);

constexpr std::size_t kStripGap = 128;  // Two of the widest vectors.

// Copies all but white space to `out` and returns the end; kStripGap bytes after that may be overwritten.
// It works in place if `out` is at least kStripGap bytes before the text.
char* strip_white_space(std::string_view text, char* out);

// A copy that bypasses the cache, for bytes that a GPU reads next. `out` is aligned to 64 bytes.
void copy_uncached(std::string_view text, char* out);

}  // namespace warpmatch
