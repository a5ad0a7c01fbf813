#include "support/oracle.hpp"
#include "base/formatted.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>
#include <utility>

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

// A text as its symbols, each of one or more bytes.
using Symbols = std::vector<std::string>;

// By the Unicode standard's table of well-formed sequences; 1 for an invalid byte.
std::size_t sequence_length(const std::string& bytes) {
  const auto is_in = [&](std::size_t at, int least, int most) {
    return at < bytes.size() && static_cast<unsigned char>(bytes[at]) >= least &&
           static_cast<unsigned char>(bytes[at]) <= most;
  };
  const std::size_t length = is_in(0, 0xC2, 0xDF) ? 2 : is_in(0, 0xE0, 0xEF) ? 3 : is_in(0, 0xF0, 0xF4) ? 4 : 1;
  bool is_valid = is_in(1,
                        bytes[0] == '\xE0'   ? 0xA0
                        : bytes[0] == '\xF0' ? 0x90
                                             : 0x80,
                        bytes[0] == '\xED'   ? 0x9F
                        : bytes[0] == '\xF4' ? 0x8F
                                             : 0xBF);
  for (std::size_t at = 2; at < length; ++at) is_valid = is_valid && is_in(at, 0x80, 0xBF);
  return is_valid ? length : 1;
}

// Of the letters beyond ASCII, it knows those that the tests use; from Unicode's CaseFolding.txt.
std::string fold(const std::string& symbol, Alphabet alphabet) {
  static const std::map<std::string, std::string> kFolded{{"É", "é"}, {"Σ", "σ"}, {"ς", "σ"},      {"Ж", "ж"},
                                                          {"ẞ", "ß"}, {"ſ", "S"}, {"\u212A", "K"}, {"𐐀", "𐐨"}};
  if (symbol.size() == 1) return {upper(symbol[0])};
  return alphabet == Alphabet::utf8 && kFolded.contains(symbol) ? kFolded.at(symbol) : symbol;
}

// One pattern, as given, in one text. A row has no text yet, and a letter for each step in place of its CIGAR.
class Comparison {
 public:
  Comparison(const std::string& pattern, const std::string& text, const SearchOptions& options)
      : pattern_(symbols_of(pattern, options.alphabet)), text_(symbols_of(text, options.alphabet)), options_(options) {
    for (const std::string& in_text : text_) {
      const auto [known, is_new] = known_.try_emplace(in_text);
      for (std::size_t i = 0; is_new && i < pattern_.size(); ++i)
        known->second.push_back(symbols_match(in_text, pattern_[i], options) ? 0 : 1);
      differs_.push_back(&known->second);
      positions_.push_back(positions_.back() + in_text.size());
    }
  }

  [[nodiscard]] std::vector<Row> rows() const { return options_.metric == Metric::hamming ? windows() : edits(); }

 private:
  [[nodiscard]] std::size_t differs(std::size_t in_text, std::size_t in_pattern) const {
    return (*differs_[in_text])[in_pattern];
  }

  [[nodiscard]] Row row(std::size_t start, std::size_t end, const std::string& steps) const {
    const auto cost = std::ranges::count_if(steps, [](char step) { return step != '='; });
    return {{.start = positions_[start], .end = positions_[end], .cost = static_cast<std::uint16_t>(cost)}, "", steps};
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

  const Symbols pattern_;
  const Symbols text_;
  const SearchOptions& options_;
  std::map<std::string, std::vector<std::size_t>> known_;
  std::vector<const std::vector<std::size_t>*> differs_;
  std::vector<std::size_t> positions_{0};
};

// Every end of the guide that the PAM follows.
std::vector<Row> rows_before_pam(const std::string& guide, const std::string& text, SearchOptions options) {
  options.report = Report::ends;
  std::vector<Row> rows;
  for (Row& row : Comparison(guide, text, options).rows()) {
    if (!std::ranges::equal(text.substr(row.hit.end, options.pam.size()), options.pam, is_subset_of_bases)) continue;
    row.hit.end += options.pam.size();
    row.cigar.append(options.pam.size(), '=');
    rows.push_back(row);
  }
  return rows;
}

std::vector<Row> rows_on(Strand strand, const std::string& pattern, const std::string& text,
                         const SearchOptions& options) {
  if (options.pam.empty())
    return Comparison(strand == Strand::reverse ? reverse_complement(pattern) : pattern, text, options).rows();
  if (strand == Strand::forward) return rows_before_pam(pattern, text, options);
  std::vector<Row> rows = rows_before_pam(pattern, reverse_complement(text), options);
  for (Row& row : rows) {
    row.hit.start = text.size() - std::exchange(row.hit.end, text.size() - row.hit.start);
    std::ranges::reverse(row.cigar);
  }
  return rows;
}

// As Python slices.
std::size_t place_of(std::int64_t bound, const std::string& record) {
  return static_cast<std::size_t>(
      std::clamp<std::int64_t>(bound < 0 ? bound + std::ssize(record) : bound, 0, std::ssize(record)));
}

std::vector<Strand> strands_of(const SearchOptions& options) {
  if (options.alphabet != Alphabet::dna) return {Strand::none};
  if (options.strand == Strands::both) return {Strand::forward, Strand::reverse};
  return {options.strand == Strands::forward ? Strand::forward : Strand::reverse};
}

std::vector<Row> rows_in(const std::string& record, const Query& query) {
  SearchOptions options = query.options;
  const std::size_t from = place_of(options.window.from.value_or(0), record);
  const std::string slice =
      record.substr(0, std::max(from, place_of(options.window.to.value_or(std::ssize(record)), record))).substr(from);
  std::vector<Row> rows;
  for (std::uint32_t pattern = 0; pattern < query.patterns.size(); ++pattern) {
    options.ignore_case = query.options.ignore_case || (!query.ignoring_case.empty() && query.ignoring_case[pattern]);
    for (const Strand strand : strands_of(options)) {
      for (const auto& [hit, text, steps] : rows_on(strand, query.patterns[pattern], slice, options)) {
        rows.push_back({{0, from + hit.start, from + hit.end, pattern, hit.cost, strand},
                        slice.substr(hit.start, hit.end - hit.start),
                        run_lengths(steps)});
      }
    }
  }
  if (options.report == Report::best && !rows.empty()) {
    const auto least = std::ranges::min(rows, {}, [](const Row& row) { return row.hit.cost; }).hit.cost;
    std::erase_if(rows, [&](const Row& row) { return row.hit.cost > least; });
  }
  return rows;
}

}  // namespace

Symbols symbols_of(const std::string& text, Alphabet alphabet) {
  Symbols symbols;
  for (std::size_t at = 0; at < text.size(); at += symbols.back().size()) {
    symbols.push_back(text.substr(at, alphabet == Alphabet::utf8 ? sequence_length(text.substr(at, 4)) : 1));
  }
  return symbols;
}

bool symbols_match(const std::string& in_text, const std::string& in_pattern, const SearchOptions& options) {
  if (options.alphabet == Alphabet::dna) return is_subset_of_bases(in_text[0], in_pattern[0]);
  return options.ignore_case ? fold(in_text, options.alphabet) == fold(in_pattern, options.alphabet)
                             : in_text == in_pattern;
}

std::string to_string(const Row& row) {
  const Hit& hit = row.hit;
  return formatted("{} {} {} {} {} {} {}", hit.record, hit.pattern, static_cast<char>(hit.strand), hit.start, hit.end,
                   hit.cost, row.cigar);
}

std::string reverse_complement(const std::string& pattern) {
  const std::string from = "ACGTURYSWKMBDHVN";
  const std::string to = "TGCAAYRSWMKVHDBN";
  std::string result(pattern.rbegin(), pattern.rend());
  for (char& letter : result) letter = from.find(upper(letter)) < to.size() ? to[from.find(upper(letter))] : letter;
  return result;
}

std::vector<Row> oracle(const Query& query) {
  std::vector<Row> rows;
  for (std::size_t record = 0; record < query.records.size(); ++record) {
    for (Row& row : rows_in(query.records[record], query)) {
      row.hit.record = record;
      rows.push_back(std::move(row));
    }
  }
  std::ranges::sort(rows, {}, [](const Row& row) {
    return std::tuple(row.hit.record, row.hit.end, row.hit.pattern, row.hit.strand == Strand::reverse, row.hit.start);
  });
  return rows;
}

}  // namespace warpmatch::test
