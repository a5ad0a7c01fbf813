#include "shard.hpp"

#include <algorithm>
#include <charconv>

#include "terminal.hpp"

namespace warpmatch::cli {

Shard parse_shard(const Argument& value) {
  const std::string text = value.text();
  const char* const end = text.data() + text.size();
  Shard shard{0, 0};
  const char* const slash = std::from_chars(text.data(), end, shard.number).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end || shard.number == 0 ||
      shard.number > shard.count)
    value.refuse("I/N with I from 1 to N, such as 1/8");
  return shard;
}

Share share_of(Shard shard, std::span<const std::string> paths, bool cuts_files) {
  // An empty or missing file counts as a byte, so that one shard reports it.
  std::vector<std::uint64_t> starts{0};
  for (const std::string& path : paths) {
    const std::optional<std::uint64_t> size = is_directory(path) ? 0 : stored_size(path);
    if (path == "-" || !size) throw UsageError("--shard needs regular files, not standard input or a pipe");
    starts.push_back(starts.back() + std::max<std::uint64_t>(*size, 1));
  }
  const auto cut = [&, total = starts.back()](std::uint64_t shards) {
    return (total / shard.count * shards) + (total % shard.count * shards / shard.count);
  };
  const std::uint64_t from = cut(shard.number - 1);
  const std::uint64_t to = cut(shard.number);
  Share share;
  for (std::size_t index = 0; index < paths.size() && from < to && starts[index] < to; ++index) {
    const std::uint64_t begin = starts[index];
    const std::uint64_t end = starts[index + 1];
    if (cuts_files ? end <= from : begin < from) continue;
    share.paths.push_back(paths[index]);
    share.ranges.push_back({std::max(from, begin) - begin, to < end ? to - begin : ByteRange().to});
  }
  return share;
}

}  // namespace warpmatch::cli
