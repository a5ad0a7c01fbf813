#include "support/align_oracle.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <sstream>

namespace warpmatch::test {
namespace {

class PlainScoring {
 public:
  explicit PlainScoring(const AlignOptions& options)
      : open(options.gap_open.value_or(-1)), extend(options.gap_extend.value_or(-1)), options_(options) {
    for (int query = 0; query < 256; ++query) {
      for (int target = 0; target < 256; ++target)
        scores_.push_back(look_up(static_cast<char>(query), static_cast<char>(target)));
    }
  }

  [[nodiscard]] char letter(char byte) const {
    const auto upper = static_cast<char>(std::toupper(static_cast<unsigned char>(byte)));
    return upper == 'U' && options_.alphabet == Molecule::dna ? 'T' : upper;
  }
  [[nodiscard]] int of(unsigned char query, unsigned char target) const { return scores_[(query * 256U) + target]; }

  const std::int64_t open;
  const std::int64_t extend;

 private:
  [[nodiscard]] int look_up(char query, char target) const {
    if (!options_.matrix) return (letter(query) == letter(target) ? options_.match : options_.mismatch).value_or(0);
    const auto& [letters, scores] = *options_.matrix;
    const auto place = [&](char byte) {
      const std::string tried = letter(byte) + std::string(options_.alphabet == Molecule::dna ? "XN" : "X");
      const std::size_t known = tried.find_first_of(letters);
      return known == std::string::npos ? known : letters.find(tried[known]);
    };
    if (std::max(place(query), place(target)) == std::string::npos) return std::ranges::min(scores);
    return scores[(place(query) * letters.size()) + place(target)];
  }

  const AlignOptions& options_;
  std::vector<int> scores_;
};

// A row at a time.
std::int64_t plain_score(const std::string& query, const std::string& target, const PlainScoring& scoring,
                         AlignMode mode) {
  constexpr std::int64_t kNever = INT64_MIN / 2;
  std::vector<std::int64_t> above(target.size() + 1, kNever);
  std::vector<std::int64_t> cells = above;
  std::vector<std::int64_t> down = above;
  std::int64_t best = 0;
  for (std::size_t row = 0; row <= query.size(); ++row, above.swap(cells)) {
    std::int64_t across = kNever;
    for (std::size_t column = 0; column <= target.size(); ++column) {
      const bool may_start = mode == AlignMode::local || (row == 0 && (column == 0 || mode == AlignMode::semi_global));
      if (column > 0) across = std::max(across, cells[column - 1] - scoring.open) - scoring.extend;
      down[column] = std::max(down[column], above[column] - scoring.open) - scoring.extend;
      const std::int64_t diagonal = row > 0 && column > 0
                                        ? above[column - 1] + scoring.of(static_cast<unsigned char>(query[row - 1]),
                                                                         static_cast<unsigned char>(target[column - 1]))
                                        : kNever;
      cells[column] = std::max({diagonal, across, down[column], may_start ? 0 : kNever});
      best = std::max(best, cells[column]);
    }
  }
  return mode == AlignMode::local ? best : mode == AlignMode::global ? above.back() : std::ranges::max(above);
}

std::string fault_of_path(const Alignment& hit, const std::string& query, const std::string& target,
                          const PlainScoring& scoring, AlignMode mode) {
  if (mode != AlignMode::local && (hit.query_start != 0 || hit.query_end != query.size())) return "part of the query";
  if (mode == AlignMode::global && (hit.target_start != 0 || hit.target_end != target.size()))
    return "part of the target";
  std::size_t row = hit.query_start;
  std::size_t column = hit.target_start;
  std::int64_t score = 0;
  std::istringstream cigar(hit.cigar);
  char last = 0;
  char operation = 0;
  for (std::size_t count = 0; cigar >> count >> operation; last = operation) {
    if (count == 0 || operation == last) return "a run that is empty or split";
    if (operation == 'I' || operation == 'D') {
      (operation == 'I' ? row : column) += count;
      score -= scoring.open + (scoring.extend * static_cast<std::int64_t>(count));
      continue;
    }
    for (; count > 0; --count, ++row, ++column) {
      if (operation != (scoring.letter(query.at(row)) == scoring.letter(target.at(column)) ? '=' : 'X'))
        return "a wrong step";
      score += scoring.of(static_cast<unsigned char>(query[row]), static_cast<unsigned char>(target[column]));
    }
  }
  if (row != hit.query_end || column != hit.target_end || row > query.size() || column > target.size())
    return "wrong ends";
  return score == hit.score ? "" : "a path that scores " + std::to_string(score);
}

}  // namespace

void Sequences::add(const std::string& text) {
  texts_.push_back(text);
  offsets_.push_back(std::ssize(bytes_ += text));
}

std::vector<std::int64_t> plain_scores(const Sequences& queries, const Sequences& targets,
                                       const AlignOptions& options) {
  const PlainScoring scoring(options);
  std::vector<std::int64_t> scores;
  for (const std::string& query : queries.texts()) {
    for (const std::string& target : targets.texts())
      scores.push_back(plain_score(query, target, scoring, options.mode));
  }
  return scores;
}

std::string fault_of(const std::vector<Alignment>& hits, const std::vector<std::int64_t>& scores,
                     const Sequences& queries, const Sequences& targets, const AlignOptions& options) {
  const PlainScoring scoring(options);
  auto hit = hits.begin();
  for (std::size_t query = 0; query < queries.texts().size(); ++query) {
    std::vector<std::size_t> order(targets.texts().size());
    const auto score_of = [&, width = order.size()](std::size_t target) { return scores[(query * width) + target]; };
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t target) { return std::pair(-score_of(target), target); });
    order.resize(std::min<std::size_t>(order.size(), options.top));
    for (const std::size_t target : order) {
      if (options.mode == AlignMode::local && score_of(target) == 0) break;
      const std::string pair = "query " + std::to_string(query) + " and target " + std::to_string(target);
      if (hit == hits.end() || hit->query != query || hit->target != target || hit->score != score_of(target))
        return pair + " are missing, with the score " + std::to_string(score_of(target));
      const std::string fault =
          fault_of_path(*hit, queries.texts()[query], targets.texts()[target], scoring, options.mode);
      if (!fault.empty()) return std::string(pair).append(" have ").append(fault).append(": ").append(hit->cigar);
      ++hit;
    }
  }
  return hit == hits.end() ? "" : "there are too many hits";
}

}  // namespace warpmatch::test
