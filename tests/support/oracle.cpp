#include "support/oracle.hpp"
#include "base/formatted.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <tuple>

namespace warpmatch::test {
namespace {

using Table = std::vector<std::vector<std::size_t>>;  // By end in the text, then by length of the pattern's prefix.

char upper(char c) { return static_cast<char>(std::toupper(static_cast<unsigned char>(c))); }

bool is_subset_of_bases(char in_text, char in_pattern) {
  static const std::map<char, std::string> kBases{
      {'A', "A"},  {'C', "C"},  {'G', "G"},  {'T', "T"},   {'U', "T"},   {'R', "AG"},  {'Y', "CT"},  {'S', "CG"},
      {'W', "AT"}, {'K', "GT"}, {'M', "AC"}, {'B', "CGT"}, {'D', "AGT"}, {'H', "ACT"}, {'V', "ACG"}, {'N', "ACGT"}};
  return kBases.contains(upper(in_text)) &&
         std::ranges::includes(kBases.at(upper(in_pattern)), kBases.at(upper(in_text)));
}

std::string run_lengths(const std::string& steps) {
  std::string cigar;
  for (std::size_t begin = 0; begin < steps.size();) {
    const std::size_t end = std::min(steps.find_first_not_of(steps[begin], begin), steps.size());
    cigar += std::to_string(end - begin) + steps[begin];
    begin = end;
  }
  return cigar;
}

// One strand of one pattern in one record.
class Comparison {
 public:
  Comparison(const std::string& pattern, const std::string& text, const SearchOptions& options)
      : pattern_(pattern), text_(text), options_(options) {
    for (std::size_t byte = 0; byte < 256; ++byte) {
      if (text.find(static_cast<char>(byte)) == std::string::npos) continue;
      for (const char symbol : pattern) differs_[byte].push_back(matches(static_cast<char>(byte), symbol) ? 0 : 1);
    }
  }

  [[nodiscard]] std::vector<Row> rows() const { return options_.metric == Metric::hamming ? windows() : edits(); }

 private:
  [[nodiscard]] bool matches(char in_text, char in_pattern) const {
    if (options_.alphabet == Alphabet::dna) return is_subset_of_bases(in_text, in_pattern);
    return options_.ignore_case ? upper(in_text) == upper(in_pattern) : in_text == in_pattern;
  }

  [[nodiscard]] std::size_t differs(std::size_t in_text, std::size_t in_pattern) const {
    return differs_[static_cast<unsigned char>(text_[in_text])][in_pattern];
  }

  [[nodiscard]] Row row(std::size_t start, std::size_t end, const std::string& steps) const {
    const auto cost = std::ranges::count_if(steps, [](char step) { return step != '='; });
    return {{.start = start, .end = end, .cost = static_cast<std::uint16_t>(cost)},
            text_.substr(start, end - start),
            run_lengths(steps)};
  }

  [[nodiscard]] std::vector<Row> windows() const {
    std::vector<Row> rows;
    for (std::size_t start = 0; start + pattern_.size() <= text_.size(); ++start) {
      std::string steps;
      for (std::size_t i = 0; i < pattern_.size(); ++i) steps += differs(start + i, i) == 0 ? '=' : 'X';
      if (std::ranges::count(steps, 'X') <= options_.max_errors)
        rows.push_back(row(start, start + steps.size(), steps));
    }
    return rows;
  }

  [[nodiscard]] std::vector<Row> edits() const {
    Table cost(text_.size() + 1, std::vector<std::size_t>(pattern_.size() + 1));
    for (std::size_t end = 0; end <= text_.size(); ++end) {
      for (std::size_t i = 1; i <= pattern_.size(); ++i) {
        cost[end][i] = end == 0 ? i
                                : std::min({cost[end - 1][i - 1] + differs(end - 1, i - 1), cost[end - 1][i] + 1,
                                            cost[end][i - 1] + 1});
      }
    }
    std::vector<Row> rows;
    for (std::size_t end = 0; end <= text_.size(); ++end) {
      if (cost[end].back() > options_.max_errors) continue;
      if (options_.report == Report::ends || !is_shadowed(cost, end)) rows.push_back(walk_back(cost, end));
    }
    return rows;
  }

  static bool is_shadowed(const Table& cost, std::size_t end) {
    const std::size_t own = cost[end].back();
    for (std::size_t other = 0; other < cost.size(); ++other) {
      const bool is_better = cost[other].back() < own || (cost[other].back() == own && other > end);
      if (is_better && std::max(end, other) - std::min(end, other) <= own + cost[other].back()) return true;
    }
    return false;
  }

  [[nodiscard]] Row walk_back(const Table& cost, std::size_t end) const {
    std::string steps;
    std::size_t at = end;
    for (std::size_t i = pattern_.size(); i > 0;) {
      if (at > 0 && cost[at][i] == cost[at - 1][i - 1] + differs(at - 1, i - 1)) {
        steps += differs(--at, --i) == 0 ? '=' : 'X';
      } else if (at > 0 && cost[at][i] == cost[at - 1][i] + 1) {
        steps += 'D';
        --at;
      } else {
        steps += 'I';
        --i;
      }
    }
    return row(at, end, {steps.rbegin(), steps.rend()});
  }

  const std::string& pattern_;
  const std::string& text_;
  const SearchOptions& options_;
  std::array<std::vector<std::size_t>, 256> differs_;
};

std::vector<Strand> strands_of(const SearchOptions& options) {
  if (options.alphabet != Alphabet::dna) return {Strand::none};
  if (options.strands == Strands::both) return {Strand::forward, Strand::reverse};
  return {options.strands == Strands::forward ? Strand::forward : Strand::reverse};
}

}  // namespace

std::string to_string(const Row& row) {
  const Hit& hit = row.hit;
  return formatted("{} {} {} {} {} {} {}", hit.record, hit.pattern, static_cast<char>(hit.strand), hit.start, hit.end,
                   hit.cost, row.cigar);
}

std::string reverse_complement(const std::string& pattern) {
  const std::string from = "ACGTURYSWKMBDHVN";
  const std::string to = "TGCAAYRSWMKVHDBN";
  std::string result(pattern.rbegin(), pattern.rend());
  for (char& letter : result) letter = to.at(from.find(upper(letter)));
  return result;
}

std::vector<Row> oracle(const Query& query) {
  std::vector<Row> rows;
  for (std::size_t record = 0; record < query.records.size(); ++record) {
    for (std::uint32_t pattern = 0; pattern < query.patterns.size(); ++pattern) {
      for (const Strand strand : strands_of(query.options)) {
        const std::string& given = query.patterns[pattern];
        const std::string searched = strand == Strand::reverse ? reverse_complement(given) : given;
        for (Row& row : Comparison(searched, query.records[record], query.options).rows()) {
          row.hit.record = record;
          row.hit.pattern = pattern;
          row.hit.strand = strand;
          rows.push_back(std::move(row));
        }
      }
    }
  }
  std::ranges::sort(rows, {}, [](const Row& row) {
    return std::tuple(row.hit.record, row.hit.end, row.hit.pattern, row.hit.strand == Strand::reverse);
  });
  return rows;
}

}  // namespace warpmatch::test
