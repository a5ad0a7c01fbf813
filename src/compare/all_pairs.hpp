// Ranges of left strings against all right ones whose sizes allow it. Strings of ordinary length are crossed by the
// dense engines; the others are listed as pairs, so no length is a special case for the caller.
#pragma once

#include <functional>
#include <vector>

#include "compare/allowance.hpp"
#include "compare/comparison.hpp"

namespace warpmatch::compare {

struct Rows {
  u32 first;
  u32 count;
};

class AllPairs {
 public:
  AllPairs(Comparison& comparison, const Allowance& allowance, Partners partners, bool is_matrix);

  // Of all the work.
  [[nodiscard]] Estimate estimate() const { return estimate_; }
  // Chooses the device and the engines. Returns the left strings that a batch should have.
  std::size_t prepare();

  // `job` says what is wanted; its strings are filled in here. False if there are too many links.
  bool cross(Rows rows, Crossing job, std::vector<Link>& links);
  [[nodiscard]] bool has_listed_pairs(Rows rows) const;
  // Hands over the costs of the pairs that `cross` leaves out, in batches, until `take` returns false. Each that is
  // above its limit is that plus one, and is left out of all but a matrix.
  bool list(Rows rows, const std::function<bool(std::span<const Link>)>& take);

 private:
  void estimate_work();
  void choose_dense();
  void leave_out_stragglers();
  [[nodiscard]] bool is_dense(const Segment& left) const { return left.size <= longest_dense_ && dense_count_ > 0; }

  Comparison& comparison_;
  const Allowance allowance_;
  const Partners partners_;
  const bool is_matrix_;
  std::vector<Segment> right_;  // In the order of size.
  std::size_t dense_count_ = 0;
  u32 longest_dense_ = 0;
  std::vector<u32> limits_;
  Estimate estimate_;
  bool on_gpu_ = false;
};

// Of the pairs within their limit, or of all. The pairs are used up.
std::vector<Link> links_of(Comparison& comparison, std::span<Pair> pairs, bool keeps_all);

}  // namespace warpmatch::compare
