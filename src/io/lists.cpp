#include "io/lists.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/characters.hpp"
#include "base/formatted.hpp"

namespace warpmatch::io {

std::string read_whole(const Input& input, bool is_text, const std::function<void(std::uint64_t)>& check) {
  if (!input.is_decoded) check(input.stream->remaining().value_or(0));
  // A string that doubled would take twice the limit before a compressed file was found to be beyond it.
  constexpr std::size_t kBlock = 32 * kMiB;
  std::vector<std::string> earlier;
  std::size_t total = 0;
  std::string bytes;
  if (!input.is_decoded) bytes.reserve(input.stream->remaining().value_or(0) + kMiB);
  for (std::size_t got = 1; got > 0; total += got) {
    check(total);
    if (bytes.size() >= kBlock && bytes.size() + kMiB > bytes.capacity()) {
      earlier.push_back(std::exchange(bytes, {}));
      bytes.reserve(kBlock + kMiB);
    }
    const std::size_t size = bytes.size();
    bytes.resize(size + std::clamp<std::size_t>(total, 4 * kKiB, kMiB));
    got = input.stream->read(std::span(bytes).subspan(size));
    bytes.resize(size + got);
  }
  if (!earlier.empty()) {
    earlier.push_back(std::exchange(bytes, {}));
    bytes.reserve(total);
    for (std::string& block : earlier) bytes += std::string(std::move(block));
  }
  // Old Mac programs, Excel among them, end lines with a CR alone.
  if (is_text && bytes.find('\n') == std::string::npos) std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

std::string_view take_listed_line(std::string_view& text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return take_line(text);
}

void Doubts::operator()(std::size_t line, std::string_view what) {
  if (!warn_ || std::ranges::count(told_, what) > 0) return;
  told_.emplace_back(what);
  warn_(formatted("{}: line {}: {}", input_.file->name(), line, what));
}

}  // namespace warpmatch::io
