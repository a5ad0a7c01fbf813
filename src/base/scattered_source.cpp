#include "base/scattered_source.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"

namespace warpmatch {
namespace {

[[noreturn]] void fail_as_changed() { fail(ErrorKind::request, "the strings changed while they were read"); }

// Joins parts of a known total size. It copies none for as long as they are side by side.
class Joiner {
 public:
  Joiner(std::size_t size, Staging& staging) : size_(size), staging_(staging) {}

  void add(std::span<const std::string_view> parts) {
    constexpr std::size_t kPrefetched = 2 * kKiB;
    const char* end = end_;
    for (const std::string_view part : parts) {
      if (part.empty()) continue;
      __builtin_prefetch(part.data() + kPrefetched);  // Short copies hide their order from the processor.
      if (part.data() != end) {
        copy_run(end);
        begin_ = part.data();
      }
      end = part.data() + part.size();
    }
    end_ = end;
  }

  std::string_view finish() {
    if (room_ != nullptr) copy_run(end_);
    const std::string_view all = room_ != nullptr ? std::string_view(room_, copied_) : std::string_view(begin_, end_);
    if (all.size() != size_) fail_as_changed();
    return all;
  }

 private:
  void copy_run(const char* end) {
    const std::string_view run(begin_, end);
    if (run.empty()) return;
    if (run.size() > size_ - copied_) fail_as_changed();
    if (room_ == nullptr) room_ = staging_.stage(size_);
    copied_ += run.copy(room_ + copied_, run.size());
  }

  const std::size_t size_;
  Staging& staging_;
  char* room_ = nullptr;
  std::size_t copied_ = 0;
  const char* begin_ = nullptr;  // Of the parts that are not yet copied.
  const char* end_ = nullptr;
};

}  // namespace

void ScatteredIndex::for_each_block(unsigned threads, auto visit) const {
  constexpr std::size_t kBlocksPerPart = 256;
  const std::size_t parts = divide_up(places_.size(), kBlocksPerPart);
  for_each_part(parts, parts > 1 ? threads_for(threads) : 1, [&](std::size_t part) {
    Views room;
    for (std::size_t block = part * kBlocksPerPart; block < std::min(places_.size(), (part + 1) * kBlocksPerPart);
         ++block)
      visit(block, room);
  });
}

ScatteredIndex::ScatteredIndex(const Scattered& strings, unsigned threads)
    : strings_(strings), starts_(divide_up(strings.count, kBlock) + 1), places_(starts_.size() - 1) {
  for_each_block(threads, [&](std::size_t block, Views& room) {
    Scattered::Extent extent;
    if (strings.measure) {
      extent = strings.measure(block * kBlock, count_in(block));
    } else {
      for (const std::string_view string : get(block, room)) extent.size += string.size();
    }
    starts_[block + 1] = extent.size;
    places_[block] = extent.bytes;
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

std::size_t ScatteredIndex::block_holding(std::uint64_t byte) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, byte) - starts_.begin()) - 1;
}

std::size_t ScatteredIndex::count_in(std::size_t block) const {
  return std::min(kBlock, strings_.count - (block * kBlock));
}

std::span<const std::string_view> ScatteredIndex::get(std::size_t block, Views& room) const {
  const auto strings = std::span(room).first(count_in(block));
  strings_.get(block * kBlock, strings);
  return strings;
}

std::uint64_t ScatteredIndex::expand(std::int64_t byte, Starts& starts) const {
  const std::size_t block = block_holding(static_cast<std::uint64_t>(byte));
  Views room;
  get(block, room);
  auto place = starts.front() = static_cast<std::int64_t>(starts_[block]);
  for (std::size_t at = 0; at < kBlock; ++at) starts[at + 1] = place += std::ssize(room[at]);
  if (static_cast<std::uint64_t>(place) != starts_[block + 1]) fail_as_changed();
  return block * kBlock;
}

std::string_view ScatteredIndex::read(std::uint64_t first, std::uint64_t last, Staging& staging) const {
  Joiner joiner(last - first, staging);
  Views room;
  for (std::size_t block = block_holding(first); starts_[block] < last; ++block) {
    std::span<std::string_view> parts = std::span(room).first(1);
    if (places_[block] != nullptr) {
      parts.front() = {places_[block], starts_[block + 1] - starts_[block]};
    } else {
      parts = std::span(room).first(get(block, room).size());
    }
    if (std::uint64_t place = starts_[block]; place < first || starts_[block + 1] > last) {
      for (std::string_view& part : parts) {
        const std::uint64_t begin = std::exchange(place, place + part.size());
        part = part.substr(0, subtract_to_zero(last, begin));
        part.remove_prefix(std::min(part.size(), subtract_to_zero(first, begin)));
      }
    }
    joiner.add(parts);
  }
  return joiner.finish();
}

void ScatteredIndex::copy_to(char* bytes, std::int64_t* offsets, unsigned threads) const {
  offsets[0] = 0;
  for_each_block(threads, [&](std::size_t block, Views& room) {
    std::uint64_t place = starts_[block];
    for (std::size_t number = block * kBlock; const std::string_view string : get(block, room)) {
      if (string.size() > starts_[block + 1] - place) fail_as_changed();
      offsets[++number] = static_cast<std::int64_t>(place += string.copy(bytes + place, string.size()));
    }
  });
}

void ScatteredSource::fill(Chunk& chunk, std::size_t first, std::size_t last, Staging& staging) const {
  chunk.layout = Layout::indexed;
  chunk.index = &index_;
  chunk.text = index_.read(first, last, staging);
}

}  // namespace warpmatch
