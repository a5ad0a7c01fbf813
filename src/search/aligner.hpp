// True costs, starts and alignments of the ends in a chunk.
//
// With a PAM, a variant is the guide and the PAM together, so that engines only filter, and here the PAM must match
// exactly. On the minus strand it comes first, and the guide is aligned backwards from it.
#pragma once

#include <span>
#include <vector>

#include "plan/plan.hpp"
#include "search/diagonals.hpp"
#include "search/text_windows.hpp"

namespace warpmatch {

class Aligner {
 public:
  struct PamHit {
    u32 start;  // Known only on the minus strand.
    u32 cost;
  };

  explicit Aligner(const Plan& plan) : plan_(plan), diagonals_(plan.budget) {}

  void reset(std::string_view text, const u32* wide_text, RemoteText* remote) {
    text_.reset(text, remote);
    wide_text_ = wide_text;
  }
  TextWindows& text() { return text_; }
  // What the other calls read for this end.
  [[nodiscard]] Range surroundings(End end, const Record& record) const;

  // The costs of the variant's ends from this one to `last`, or k + 1 for those above k.
  std::span<const u32> score(End first, u32 last, const Record& record);
  // The costs of the substrings that end here, by length. The one in the middle is as long as the variant.
  std::span<const u32> score_starts(End end, const Record& record);
  // Whether a scanner's cost, with gaps, may be too low.
  [[nodiscard]] bool is_doubtful(End end, const Record& record) const;
  [[nodiscard]] u32 count_mismatches(End end) const;
  // The hits that end here, by start. They last until the next call.
  std::span<const PamHit> find_pam_hits(End end, const Record& record);

  // Returns the start. The CIGAR is then that of this hit.
  u32 align(End end, const Record& record, u32 pam_start);
  std::string_view cigar() { return cigar_.text(); }

 private:
  [[nodiscard]] Pairing pair(u32 variant, u32 from, u32 to) const;
  [[nodiscard]] u32 pam_length() const { return static_cast<u32>(plan_.options.pam.size()); }
  [[nodiscard]] bool is_pam_first(u32 variant) const { return plan_.variants.strand_of(variant) == Strand::reverse; }
  [[nodiscard]] bool has_pam_at(u32 variant, u32 position) const;
  // The guide and its text, each read towards the PAM at `position`.
  Pairing pair_guide(u32 variant, u32 position, const Record& record);
  void spell_window(End end);

  const Plan& plan_;
  TextWindows text_;
  const u32* wide_text_ = nullptr;
  Diagonals diagonals_;
  Cigar cigar_;
  std::vector<PamHit> pam_hits_;
  std::vector<u8> reversed_;
};

}  // namespace warpmatch
