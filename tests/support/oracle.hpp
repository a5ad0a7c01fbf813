// The slow, obvious search that judges every engine. It shares no code with the library.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "warpmatch/warpmatch.hpp"

namespace warpmatch::test {

struct Query {
  std::vector<std::string> patterns;
  std::vector<std::string> records;
  SearchOptions options{};
  std::vector<bool> ignoring_case{};  // For each pattern, or empty. Not for UTF-8 beyond ASCII.
};

struct Row {
  Hit hit;
  std::string text;
  std::string cigar;

  friend bool operator==(const Row&, const Row&) = default;
};

// "record pattern strand start end cost cigar"
std::string to_string(const Row& row);

std::string reverse_complement(const std::string& pattern);

// Each of one or more bytes.
std::vector<std::string> symbols_of(const std::string& text, Alphabet alphabet);
bool symbols_match(const std::string& in_text, const std::string& in_pattern, const SearchOptions& options);

std::vector<Row> oracle(const Query& query);

}  // namespace warpmatch::test
