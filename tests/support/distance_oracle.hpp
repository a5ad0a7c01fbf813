// Distances and joins by the plain table, and strings to try them on. It shares no code with the library.
#pragma once

#include <string>
#include <vector>

#include "support/random.hpp"
#include "warpmatch/compare.hpp"

namespace warpmatch::test {

// Strings as code points, which it spells in UTF-8.
class List {
 public:
  void add(const std::u32string& text);
  [[nodiscard]] const std::vector<std::u32string>& texts() const { return texts_; }
  [[nodiscard]] Column column() const { return {bytes_, offsets_}; }

 private:
  std::vector<std::u32string> texts_;
  std::string bytes_ = "skipped";
  std::vector<std::int64_t> offsets_{7};
};

struct Letters {
  [[nodiscard]] std::u32string text(std::size_t length) const;
  // Under hamming the length stays.
  [[nodiscard]] std::u32string mutate(std::u32string original, std::size_t edits, Metric metric) const;
  // Each of them once, so that they all need a number.
  [[nodiscard]] std::u32string all() const;

  Random& random;
  std::size_t count;
};

std::uint32_t plain_distance(const std::u32string& left, const std::u32string& right, Metric metric);
// What is wrong with a script that should have this cost; or nothing.
std::string fault_of(const EditScript& script, const std::u32string& left, const std::u32string& right, Metric metric);
Links plain_join(const List& left, const List* right, const JoinOptions& options);

}  // namespace warpmatch::test
