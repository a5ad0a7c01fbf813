#include "code_points.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <future>
#include <utility>

#include "ascii.hpp"

namespace warpmatch::python {
namespace {

constexpr bool continues(char byte) { return (byte & 0xC0) == 0x80; }

std::uint64_t count_continuations(const char* begin, const char* end) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  std::uint64_t count = 0;
  for (std::uint64_t word = 0; end - begin >= 8; begin += 8) {
    std::memcpy(&word, begin, sizeof word);
    count += ((word >> 7) & ~(word >> 6) & kOnes) * kOnes >> 56;
  }
  return count + static_cast<std::uint64_t>(std::count_if(begin, end, continues));
}

// Asking for one string costs as much as asking for a dozen.
class Records {
 public:
  explicit Records(const Source& source) : source_(source) {}

  // They never go back.
  std::string_view at(std::uint64_t record, bool is_next_near) {
    if (const auto* string = std::get_if<std::string_view>(&source_.value)) return *string;
    if (record >= end_) {
      first_ = record;
      end_ = is_next_near ? std::min(record + views_.size(), source_.count) : record + 1;
      std::get<Scattered>(source_.value).get(first_, std::span(views_).first(end_ - first_));
    }
    return views_[record - first_];
  }

 private:
  const Source& source_;
  std::array<std::string_view, 128> views_;
  std::uint64_t first_ = 0;
  std::uint64_t end_ = 0;
};

// The hits are of one record, and in the order of their ends.
void convert_record(const char* text, std::span<Hit> hits) {
  std::uint64_t counted = 0;
  std::uint64_t dropped = 0;
  for (Hit& hit : hits) {
    dropped += count_continuations(text + std::exchange(counted, hit.end), text + hit.end);
    if (dropped == 0) continue;
    hit.start -= dropped - count_continuations(text + hit.start + 1, text + hit.end);
    hit.end -= dropped;
  }
}

// Each record waits for the memory twice, for its place and for its text, so a batch of them is asked for at a time.
void convert_hits(const Source& source, std::span<Hit> hits) {
  struct Run {
    std::span<Hit> hits;
    bool is_next_near;
    const char* text;
  };
  constexpr std::uint64_t kNear = 12;
  std::array<Run, 32> room{};
  Records records(source);
  while (!hits.empty()) {
    std::size_t count = 0;
    for (; count < room.size() && !hits.empty(); ++count) {
      const std::uint64_t record = hits.front().record;
      std::size_t size = 1;
      while (size < hits.size() && hits[size].record == record) ++size;
      if (source.prefetch && (count == 0 || !room[count - 1].is_next_near)) source.prefetch(record);
      room[count] = {hits.first(size), size < hits.size() && hits[size].record - record < kNear, nullptr};
      hits = hits.subspan(size);
    }
    const auto runs = std::span(room).first(count);
    for (Run& run : runs) {
      run.text = records.at(run.hits.front().record, run.is_next_near).data();
      __builtin_prefetch(run.text);
      __builtin_prefetch(run.text + run.hits.back().end);
    }
    for (const Run& run : runs) {
      if (!is_all_ascii({run.text, run.hits.back().end})) convert_record(run.text, run.hits);
    }
  }
}

// Each thread starts others, since one that started them all would take longer than their work.
void convert_on_threads(const Source& source, std::span<Hit> hits, std::size_t threads) {
  if (threads <= 1) return convert_hits(source, hits);
  const std::size_t given = hits.size() / threads * (threads / 2);
  std::future<void> helper = std::async(convert_on_threads, std::cref(source), hits.first(given), threads / 2);
  convert_on_threads(source, hits.subspan(given), threads - (threads / 2));
  helper.get();
}

}  // namespace

bool are_code_points_bytes(const Source& source) {
  Records records(source);
  for (std::uint64_t record = 0; source.is_str && !source.is_ascii && record < source.count; ++record) {
    if (!is_all_ascii(records.at(record, true))) return false;
  }
  return true;
}

void count_in_code_points(const Source& source, std::span<Hit> hits, const Resources& resources) {
  constexpr std::size_t kHitsPerThread = 1 << 14;
  if (!source.is_str || source.is_ascii) return;
  const std::size_t most = hits.size() / kHitsPerThread;
  convert_on_threads(source, hits, most > 1 ? std::min<std::size_t>(most, with_defaults(resources).threads) : 1);
}

}  // namespace warpmatch::python
