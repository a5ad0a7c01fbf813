// Splits the rounds of a long test among processes, which gtest's shards cannot.
#pragma once

#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <string>

namespace warpmatch::test {

class Share {
 public:
  // "2/5" is the second of five shares. Without one, all rounds belong.
  explicit Share(const char* text = std::getenv("WARPMATCH_TEST_SHARE")) {
    if (text == nullptr || *text == '\0') return;
    std::istringstream in(text);
    char slash = 0;
    if (!(in >> number_ >> slash >> count_) || !in.eof() || slash != '/' || number_ < 1 || number_ > count_) {
      throw std::invalid_argument("WARPMATCH_TEST_SHARE must be like 2/5, not " + std::string(text));
    }
  }

  // Whether the next round belongs to this share.
  bool takes_next() { return (round_++ % count_) + 1 == number_; }
  // Whether there were rounds, and none belonged.
  [[nodiscard]] bool was_empty() const { return round_ > 0 && round_ < number_; }

 private:
  int number_ = 1;
  int count_ = 1;
  int round_ = 0;
};

}  // namespace warpmatch::test
