#include "io/byte_stream.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch::io {

void PeekStream::read_more(std::size_t size) {
  constexpr std::size_t kLeastRead = 16 * kKiB;
  constexpr std::size_t kReadPastEnd = 4 * kKiB;
  std::size_t wanted = std::max(size - head().size(), kLeastRead);
  // Full buffers for many small files would make the heap grow and shrink all the time.
  if (const auto left = source_->remaining()) wanted = std::min<std::uint64_t>(wanted, *left + kReadPastEnd);
  char* out = head_.prepare(wanted);
  std::size_t got = 0;
  try {
    got = source_->read({out, wanted});
  } catch (const Error&) {
    if (head().empty()) throw;
    damage_ = std::current_exception();
  }
  head_.commit(out + got);
  ended_ = got == 0;
}

std::string_view PeekStream::peek(std::size_t size) {
  while (!ended_ && head().size() < size) read_more(size);
  return head();
}

std::string_view PeekStream::peek_ready(std::size_t size) {
  while (!ended_ && head().size() < size && (head().empty() || source_->is_ready())) read_more(size);
  return head();
}

std::size_t PeekStream::read(std::span<char> out) {
  std::size_t size = head().copy(out.data(), out.size());
  taken_ += size;
  if (size == 0 && damage_) std::rethrow_exception(damage_);
  if (size == 0 && !ended_) {
    size = source_->read(out);
    ended_ = size == 0;
  }
  return size;
}

Claim PeekStream::claim(std::span<char> out) {
  return ended_ || !head().empty() ? ByteStream::claim(out) : source_->claim(out);
}

bool PeekStream::is_ready() const { return ended_ || !head().empty() || source_->is_ready(); }

std::optional<std::uint64_t> PeekStream::remaining() const {
  if (ended_) return head().size();
  const std::optional<std::uint64_t> unread = source_->remaining();
  return unread ? std::optional(*unread + head().size()) : std::nullopt;
}

}  // namespace warpmatch::io
