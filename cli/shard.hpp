// One job's share of the input, for job arrays.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "options.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch::cli {

struct Shard {
  unsigned number = 1;  // From 1.
  unsigned count = 1;
};

Shard parse_shard(const Argument& value);

struct Share {
  std::vector<std::string> paths;
  std::vector<ByteRange> ranges;
};

// The files are laid end to end and cut evenly, so the shards' outputs follow each other as one run's would.
// Without `cuts_files`, each goes whole to the shard that has its first byte.
Share share_of(Shard shard, std::span<const std::string> paths, bool cuts_files);

}  // namespace warpmatch::cli
