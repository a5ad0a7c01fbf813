#include "base/scattered_source.hpp"

#include <numeric>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"

namespace warpmatch {

ScatteredIndex::ScatteredIndex(const Scattered& strings, unsigned threads)
    : strings_(strings), starts_(divide_up(strings.count, kBlock) + 1) {
  constexpr std::size_t kBlocksPerPart = 256;
  const std::size_t blocks = starts_.size() - 1;
  const std::size_t parts = divide_up(blocks, kBlocksPerPart);
  for_each_part(parts, parts > 1 ? threads_for(threads) : 1, [&](std::size_t part) {
    Block room;
    for (std::size_t block = part * kBlocksPerPart; block < std::min(blocks, (part + 1) * kBlocksPerPart); ++block) {
      std::uint64_t size = 0;
      for (const std::string_view string : get(block, room)) size += string.size();
      starts_[block + 1] = size;
    }
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

std::span<const std::string_view> ScatteredIndex::get(std::uint64_t block, Block& room) const {
  const auto strings = std::span(room).first(std::min(kBlock, strings_.count - (block * kBlock)));
  strings_.get(block * kBlock, strings);
  return strings;
}

void ScatteredSource::fill(Chunk& chunk, std::size_t first, std::size_t last, Staging& staging) const {
  chunk.layout = Layout::numbered;
  chunk.own_starts.clear();
  char* gathered = nullptr;
  char* out = nullptr;
  std::string_view run;  // Of strings that are side by side, and not yet copied.
  index_.walk_from(first, [&](std::uint64_t number, std::uint64_t place, std::string_view string) {
    if (place >= last) return false;
    if (chunk.own_starts.empty()) {
      if (place + string.size() <= first) return true;
      chunk.first_record = number;
    }
    chunk.own_starts.push_back(static_cast<std::int64_t>(place));
    string = string.substr(0, last - place).substr(subtract_to_zero(first, place));
    if (string.data() == run.data() + run.size() || string.empty()) {
      run = {run.data(), run.size() + string.size()};
      return true;
    }
    if (!run.empty()) {
      if (gathered == nullptr) out = gathered = staging.stage(last - first);
      out += run.copy(out, run.size());
    }
    run = string;
    return true;
  });
  chunk.text = gathered == nullptr ? run : std::string_view(gathered, out + run.copy(out, run.size()));
  if (chunk.text.size() != last - first) fail(ErrorKind::request, "the strings changed while they were searched");
  chunk.starts = chunk.own_starts;
}

}  // namespace warpmatch
