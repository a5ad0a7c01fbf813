#include "base/memory_source.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"

namespace warpmatch {

void check_offsets(std::span<const std::int64_t> offsets, std::size_t bytes) {
  if (offsets.empty()) return;
  if (offsets.front() < 0 || !std::ranges::is_sorted(offsets) || static_cast<std::uint64_t>(offsets.back()) > bytes)
    fail(ErrorKind::request, "record offsets must lie between 0 and the text's {} bytes, and never decrease", bytes);
}

MemorySource::MemorySource(std::string_view bytes, std::span<const std::int64_t> offsets, Margins margins)
    : CutSource(offsets.empty() ? 0 : static_cast<std::size_t>(offsets.front()),
                offsets.empty() ? 0 : static_cast<std::size_t>(offsets.back()), margins),
      bytes_(bytes),
      offsets_(offsets),
      layout_(Layout::numbered) {
  check_offsets(offsets, bytes.size());
}

void MemorySource::fill(Chunk& chunk, std::size_t first, std::size_t last, Staging& /*staging*/) const {
  chunk.layout = layout_;
  chunk.text = bytes_.substr(first, last - first);
  chunk.first_record = 0;
  chunk.starts = offsets_;
}

bool CutSource::next(Chunk& chunk, std::size_t bytes, Staging& staging) {
  std::unique_lock lock(mutex_);
  if (is_over_) return false;
  const std::size_t from = taken_;
  const std::size_t to = taken_ += std::min(bytes, end_ - from);
  chunk.sequence = sequence_++;
  chunk.last = is_over_ = to == end_;
  lock.unlock();

  const std::size_t first = std::max(begin_, subtract_to_zero(from, margins_.lead));
  chunk.input_bytes = to - from;
  chunk.records = 0;
  chunk.from = static_cast<std::uint32_t>(from - first);
  chunk.to = static_cast<std::uint32_t>(to - first);
  chunk.origin = static_cast<std::int64_t>(first);
  fill(chunk, first, std::min(end_, to + margins_.trail), staging);
  return true;
}

std::optional<std::uint64_t> CutSource::remaining() const {
  const std::lock_guard lock(mutex_);
  return end_ - taken_;
}

void CutSource::cancel() {
  const std::lock_guard lock(mutex_);
  taken_ = end_;
  is_over_ = true;
}

}  // namespace warpmatch
