// Seeded inputs that are the same with every standard library.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

namespace warpmatch::test {

// So many, times $WARPMATCH_TEST_ROUNDS.
inline std::size_t rounds(std::size_t usual) {
  const char* factor = std::getenv("WARPMATCH_TEST_ROUNDS");
  return usual * (factor != nullptr && *factor != '\0' ? std::stoul(factor) : 1);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  std::size_t between(std::size_t least, std::size_t most) { return least + below(most - least + 1); }
  bool one_in(std::size_t odds) { return below(odds) == 0; }

  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

  std::string text(std::size_t length, std::string_view letters = "ACGT") {
    std::string result(length, '\0');
    for (char& letter : result) letter = letters[below(letters.size())];
    return result;
  }

  std::string joined(std::size_t count, std::initializer_list<std::string_view> parts) {
    std::string result;
    for (; count > 0; --count) result += pick(parts);
    return result;
  }

  std::string mutate(std::string original, std::size_t edits, bool with_gaps, std::string_view letters = "ACGT") {
    for (; edits > 0 && !original.empty(); --edits) {
      const std::size_t at = below(original.size());
      const std::size_t kind = with_gaps ? below(3) : 0;
      original.replace(at, kind == 1 ? 0 : 1, text(kind == 2 ? 0 : 1, letters));
    }
    return original;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace warpmatch::test
