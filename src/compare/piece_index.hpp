// A lossless filter for joins (Pass-Join; Li, Deng, Wang and Feng 2011).
//
// A right string that allows k errors is cut into k + 1 pieces. In any close left string, the first piece i that ends
// with at most i errors so far is unchanged, and so lies at most i places from its own and k - i from that counted from
// the end. Pieces are kept in a CSR table by hash, with signatures that rule out most of what a lookup finds.
// Worst case: short pieces or shared ones make every pair a candidate, which is why a sample is tried first.
#pragma once

#include <memory>
#include <vector>

#include "compare/allowance.hpp"
#include "compare/comparison.hpp"
#include "cpu/comparer.hpp"

namespace warpmatch::compare {

class PieceIndex {
 public:
  // Null unless it is expected to take a core less than so many seconds, and fits in memory.
  static std::unique_ptr<PieceIndex> if_faster(Comparison& comparison, const Allowance& allowance, Partners partners,
                                               double core_seconds);

  // Use `if_faster`.
  PieceIndex(const Comparison& comparison, const Allowance& allowance, Partners partners);

  struct Scratch {
    std::vector<cpu::Lookup> lookups;
    std::vector<u32> indices;
  };

  // Appends each pair that may be close, once. Returns the entries that it looked at.
  std::size_t add_candidates(const Segment& left, Scratch& scratch, std::vector<Pair>& pairs) const;

 private:
  // The right strings of one size.
  struct Class {
    u32 size;
    u32 pieces;

    // The last ones are one longer.
    [[nodiscard]] u32 start_of(u32 piece) const {
      return (piece * (size / pieces)) + subtract_to_zero(piece, pieces - (size % pieces));
    }
  };

  [[nodiscard]] const Class& class_of(u32 size) const;
  [[nodiscard]] double seconds_to_look_up(const Segment& left) const;
  void build();
  [[nodiscard]] u32 bucket_of(const Class& sizes, u32 piece, const Segment& text) const;
  // Their ranges are of buckets.
  void list_lookups(const Segment& left, std::vector<cpu::Lookup>& lookups) const;
  [[nodiscard]] cpu::Signature signature_of(const Segment& text) const;

  const Codes& codes_;
  const std::span<const Segment> right_;
  const Allowance allowance_;
  const Partners partners_;
  const u32 gram_;
  std::vector<Class> classes_;
  u64 pieces_ = 0;
  unsigned bucket_shift_ = 0;
  HugeVector<u32> starts_;
  HugeVector<cpu::Signature> entries_;  // A bucket's are in the order of their strings.
};

}  // namespace warpmatch::compare
