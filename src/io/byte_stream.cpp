#include "io/byte_stream.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace warpmatch::io {

std::string_view PeekStream::peek(std::size_t size) {
  constexpr std::size_t kLeastRead = 16 * kKiB;
  while (!ended_ && head().size() < size) {
    const std::size_t wanted = std::max(size - head().size(), kLeastRead);
    char* out = head_.prepare(wanted);
    const std::size_t got = source_->read({out, wanted});
    head_.commit(out + got);
    ended_ = got == 0;
  }
  return head();
}

std::size_t PeekStream::read(std::span<char> out) {
  std::size_t size = head().copy(out.data(), out.size());
  taken_ += size;
  if (size == 0 && !ended_) {
    size = source_->read(out);
    ended_ = size == 0;
  }
  return size;
}

bool PeekStream::is_ready() const { return ended_ || !head().empty() || source_->is_ready(); }

std::optional<std::uint64_t> PeekStream::remaining() const {
  if (ended_) return head().size();
  const std::optional<std::uint64_t> unread = source_->remaining();
  return unread ? std::optional(*unread + head().size()) : std::nullopt;
}

}  // namespace warpmatch::io
