#include "code_points.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <future>
#include <utility>
#include <vector>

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

// Most text is ASCII, which this tells in a few vectors.
bool is_all_ascii(const char* begin, const char* end) {
  using Vector = std::uint64_t __attribute__((vector_size(16)));
  constexpr std::ptrdiff_t kWidth = sizeof(Vector);
  if (end - begin < kWidth) return std::none_of(begin, end, [](char byte) { return (byte & 0x80) != 0; });
  Vector any{};
  std::memcpy(&any, end - kWidth, sizeof any);
  for (Vector next{}; end - begin > kWidth; begin += kWidth) {
    std::memcpy(&next, begin, sizeof next);
    any |= next;
  }
  return ((any[0] | any[1]) & 0x8080808080808080) == 0;
}

std::string_view record_of(const Source& source, std::uint64_t record) {
  if (const auto* string = std::get_if<std::string_view>(&source.value)) return *string;
  std::string_view string;
  std::get<Scattered>(source.value).get(record, {&string, 1});
  return string;
}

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

// Each record waits for the memory, so a batch of them is asked for before the first is read.
void convert_hits(const Source& source, std::span<Hit> hits) {
  struct Run {
    const char* text;
    std::span<Hit> hits;
  };
  std::array<Run, 32> runs{};
  while (!hits.empty()) {
    std::size_t count = 0;
    for (; count < runs.size() && !hits.empty(); ++count) {
      std::size_t size = 1;
      while (size < hits.size() && hits[size].record == hits.front().record) ++size;
      runs[count] = {record_of(source, hits.front().record).data(), hits.first(size)};
      __builtin_prefetch(runs[count].text);
      __builtin_prefetch(runs[count].text + hits[size - 1].end);
      hits = hits.subspan(size);
    }
    for (const Run& run : std::span(runs).first(count)) {
      if (!is_all_ascii(run.text, run.text + run.hits.back().end)) convert_record(run.text, run.hits);
    }
  }
}

}  // namespace

bool are_code_points_bytes(const Source& source) {
  for (std::uint64_t record = 0; source.is_str && !source.is_ascii && record < source.count; ++record) {
    const std::string_view text = record_of(source, record);
    if (!is_all_ascii(text.data(), text.data() + text.size())) return false;
  }
  return true;
}

void count_in_code_points(const Source& source, std::span<Hit> hits, const Resources& resources) {
  constexpr std::size_t kHitsPerThread = 1 << 15;
  if (!source.is_str || source.is_ascii) return;
  const std::size_t most_parts = hits.size() / kHitsPerThread;
  std::vector<std::future<void>> helpers;
  for (std::size_t parts = most_parts > 1 ? std::min<std::size_t>(most_parts, with_defaults(resources).threads) : 1;
       parts > 1; --parts) {
    const std::size_t size = hits.size() / parts;
    helpers.push_back(std::async(convert_hits, std::cref(source), hits.first(size)));
    hits = hits.subspan(size);
  }
  convert_hits(source, hits);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace warpmatch::python
