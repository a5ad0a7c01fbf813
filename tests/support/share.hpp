// Splits the rounds of a long test among processes, which gtest's shards cannot.
#pragma once

#include <string_view>

#include "base/machine.hpp"
#include "shard.hpp"

namespace warpmatch::test {

class Share {
 public:
  // "2/5" is the second of five shares. Without one, all rounds belong.
  explicit Share(std::string_view text = environment(kVariable))
      : shard_(text.empty() ? cli::Shard() : cli::parse_shard({kVariable, text})) {}

  // Whether the next round belongs to this share.
  bool takes_next() { return (round_++ % shard_.count) + 1 == shard_.number; }
  // Whether there were rounds, and none belonged.
  [[nodiscard]] bool was_empty() const { return round_ > 0 && round_ < shard_.number; }

 private:
  static constexpr const char* kVariable = "WARPMATCH_TEST_SHARE";

  cli::Shard shard_;
  unsigned round_ = 0;
};

}  // namespace warpmatch::test
