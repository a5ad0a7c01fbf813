// Patterns as the engines see them. A variant is one strand of one pattern, as symbols, with any PAM.
// Variants are numbered in output order: by pattern, then strand.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/huge_pages.hpp"
#include "core/key_filter.hpp"
#include "core/symbols.hpp"
#include "core/words.hpp"
#include "plan/code_points.hpp"
#include "warpmatch/searcher.hpp"

namespace warpmatch {

// Every byte that matches a symbol has (byte & mask) == value. If the mask is not 0, no other byte has.
struct ByteTest {
  u8 mask = 0;
  u8 value = 0;
};

// Of patterns that are no longer than k, and so match nearly everywhere. No engine is given them.
enum class ShortPatterns : std::uint8_t { refused, kept };

class Variants {
 public:
  // Refuses patterns that cannot be searched with these options.
  Variants(const PatternList& patterns, const SearchOptions& options,
           ShortPatterns short_patterns = ShortPatterns::refused);

  [[nodiscard]] bool is_dna() const { return is_dna_; }
  [[nodiscard]] u32 count() const { return static_cast<u32>(offsets_.size() - 1); }
  [[nodiscard]] u32 length(u32 variant) const { return offsets_[variant + 1] - offsets_[variant]; }
  [[nodiscard]] u32 longest() const { return longest_; }
  [[nodiscard]] u32 shortest_of(std::span<const u32> some) const;
  [[nodiscard]] std::span<const u8> operator[](u32 variant) const {
    return std::span(symbols_).subspan(offsets_[variant], length(variant));
  }
  [[nodiscard]] u32 pattern_of(u32 variant) const { return has_two_strands_ ? variant / 2 : variant; }
  [[nodiscard]] Strand strand_of(u32 variant) const {
    return has_two_strands_ && variant % 2 == 1 ? Strand::reverse : first_strand_;
  }

  // Both end in kSpellingPadding. The spellings are the symbols, as letters under DNA; and if some variants are cased,
  // then again with their own case.
  [[nodiscard]] std::span<const u8> symbols() const { return symbols_; }
  [[nodiscard]] std::span<const u8> spellings() const { return spellings_.empty() ? symbols_ : spellings_; }
  [[nodiscard]] std::span<const u32> offsets() const { return offsets_; }
  [[nodiscard]] std::span<const u8> codes() const { return codes_; }
  [[nodiscard]] PatternView view() const {
    return {symbols_.data(), offsets_.data(), codes_.data(), spellings().data(), is_dna_ ? 1U : 0U};
  }
  [[nodiscard]] std::uint64_t bytes() const { return symbols_.size() + spellings_.size() + offsets().size_bytes(); }

  // Whether each of its symbols is one letter, so that it has a spelling. Under DNA, only exact search spells them.
  [[nodiscard]] bool is_plain(u32 variant) const;
  [[nodiscard]] u32 spelling_offset(u32 variant) const {
    return offsets_[variant] + (is_cased(variant) ? offsets_.back() : 0);
  }
  [[nodiscard]] std::string_view spelling(u32 variant) const {
    return {reinterpret_cast<const char*>(spellings().data()) + spelling_offset(variant), length(variant)};
  }
  // A cased variant minds case among others that do not. Its symbols ignore case all the same, so an engine that reads
  // them finds too much.
  [[nodiscard]] bool has_cased() const { return !cased_.empty(); }
  [[nodiscard]] bool is_cased(u32 variant) const { return has_cased() && cased_[variant]; }
  // For the variants that are not cased.
  [[nodiscard]] Folding folding() const { return folding_; }
  [[nodiscard]] Folding folding_of(u32 variant) const { return is_cased(variant) ? Folding::none : folding_; }

  // Null unless the symbols are narrowed code points.
  [[nodiscard]] const CodePoints* code_points() const { return code_points_ ? &*code_points_ : nullptr; }
  // Where those share bytes: the code point of each symbol that is beyond ASCII, else 0.
  [[nodiscard]] const u32* wide_symbols(u32 variant) const { return &wide_symbols_[offsets_[variant]]; }

  // Whether any symbol of any variant matches this byte of text.
  [[nodiscard]] bool can_match(u8 byte) const { return is_matched_[byte]; }

  [[nodiscard]] ByteTest test_at(u32 variant, u32 offset) const {
    return is_cased(variant) ? ByteTest{0xFF, spellings_[spelling_offset(variant) + offset]}
                             : tests_[(*this)[variant][offset]];
  }
  [[nodiscard]] u32 longest_key() const { return is_dna_ ? kMaxFoldedKeyLength : kMaxKeyLength; }
  // How often each symbol occurs in the variants.
  [[nodiscard]] const std::array<u32, 256>& census() const { return census_; }
  // A guess at how often a symbol of the variants equals one of a text like them, were symbols independent.
  [[nodiscard]] double match_chance() const { return match_chance_; }
  // A guess at the share of a text's bytes that pass the symbol's test.
  [[nodiscard]] float frequency(u8 symbol) const { return frequencies_[symbol]; }
  // Grows with -log(frequency), so that it can be summed. A symbol that no key can stand for outweighs any key.
  [[nodiscard]] int rarity(u8 symbol) const { return rarities_[symbol]; }

 private:
  void describe_bytes(bool ignore_case);
  void describe_dna();
  void append(std::string_view pattern, Strand strand);
  void spell_cased(std::string_view pattern, bool ignores_case);
  void spell_bases();
  void take_census();

  bool is_dna_;
  bool has_two_strands_;
  Strand first_strand_ = Strand::none;
  std::optional<CodePoints> code_points_;
  std::vector<u32> wide_symbols_;
  Folding folding_ = Folding::none;
  HugeVector<u8> symbols_;
  HugeVector<u8> spellings_;
  std::vector<bool> cased_;
  std::vector<u32> offsets_{0};
  u32 longest_ = 0;
  std::array<u8, 256> codes_{};
  std::array<ByteTest, 256> tests_{};
  std::array<float, 256> frequencies_{};
  std::array<int, 256> rarities_{};
  std::array<bool, 256> is_matched_{};
  std::array<u32, 256> census_{};
  double match_chance_ = 0;
};

}  // namespace warpmatch
