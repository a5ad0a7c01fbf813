// Alignments by three plain tables. It shares no code with the library.
#pragma once

#include <string>
#include <vector>

#include "warpmatch/align.hpp"

namespace warpmatch::test {

class Sequences {
 public:
  Sequences() = default;
  Sequences(std::initializer_list<std::string> texts) {
    for (const std::string& text : texts) add(text);
  }

  void add(const std::string& text);
  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }
  [[nodiscard]] Column column() const { return {bytes_, offsets_}; }

 private:
  std::vector<std::string> texts_;
  std::string bytes_ = "skipped";
  std::vector<std::int64_t> offsets_{7};
};

// These need options that give the alphabet, the scores and both costs of a gap.

std::vector<std::int64_t> plain_scores(const Sequences& queries, const Sequences& targets, const AlignOptions& options);
// What is wrong with the hits, given the right scores; or nothing. Each CIGAR is scored again.
std::string fault_of(const std::vector<Alignment>& hits, const std::vector<std::int64_t>& scores,
                     const Sequences& queries, const Sequences& targets, const AlignOptions& options);

}  // namespace warpmatch::test
