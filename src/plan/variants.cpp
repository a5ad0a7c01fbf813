#include "plan/variants.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "base/limits.hpp"

namespace warpmatch {
namespace {

constexpr u8 kAllButCase = 0xDF;
constexpr u8 kAllButCaseAndLast = 0xDE;  // T and U differ in the last bit.
constexpr int kAmbiguousRarity = -(1 << 20);
constexpr u8 kNotABase = 0x10;  // In no set of bases.

// Reversing the bits A, C, G, T complements each.
u8 complement(u8 bases) {
  return static_cast<u8>(((bases & 1) << 3) | ((bases & 2) << 1) | ((bases & 4) >> 1) | ((bases & 8) >> 3));
}

// For prose, source code and logs. A wrong guess costs only time.
float guess_frequency(char byte) {
  constexpr std::string_view kCommonestFirst = " etaoinsrhldcumfp.gw,yb\n0v1-k2/_:\"=()x";
  constexpr float kCommonest = 0.12F;
  constexpr float kRare = 0.002F;
  if (const std::size_t rank = kCommonestFirst.find(byte); rank != std::string_view::npos) {
    return kCommonest / (1 + (static_cast<float>(rank * rank) / 40));
  }
  // In other scripts, a few lead bytes make up half of the text.
  const bool is_lead_or_padding = byte == '\0' || static_cast<u8>(byte) >= 0xC0;
  return is_lead_or_padding ? kCommonest / 2 : kRare;
}

// A float's bits are nearly linear in its logarithm. This is in 16ths of a bit.
int rarity_of(float frequency) { return (std::bit_cast<int>(1.0F) - std::bit_cast<int>(frequency)) >> 19; }

std::string describe(const PatternList& patterns, std::size_t index) {
  const std::string_view text = patterns.text(index);
  const std::string_view name = patterns.name(index);
  return name == text ? "pattern " + quote(text) : formatted("pattern {} ({})", quote(name), quote(text));
}

void check_pattern(const PatternList& patterns, std::size_t index, const SearchOptions& options, bool may_be_short) {
  const std::string_view text = patterns.text(index);
  if (text.empty() && !may_be_short) fail(ErrorKind::request, "pattern number {} is empty", index + 1);
  const auto refuse = [&](std::string_view why) { fail(ErrorKind::request, "{} {}", describe(patterns, index), why); };
  if (text.size() > kMaxPatternLength) refuse("is longer than the limit of 64 MiB");
  std::size_t length = text.size();
  if (options.alphabet == Alphabet::dna) {
    if (const std::string why = why_not_dna(text); !why.empty()) refuse(why);
  } else if (options.alphabet == Alphabet::utf8 && find_non_ascii(text) < text.size()) {
    if (!is_valid_utf8(text)) refuse("is not valid UTF-8; give --alphabet bytes");
    length = static_cast<std::size_t>(std::ranges::count_if(text, begins_code_point));
  }
  if (length <= options.max_errors && !may_be_short)
    refuse(formatted("would match everywhere: -k {} must be less than its length, {}", options.max_errors, length));
}

void check_pam(const SearchOptions& options) {
  if (options.pam.empty()) return;
  if (options.alphabet != Alphabet::dna) fail(ErrorKind::request, "only DNA has a PAM; give --alphabet dna");
  if (options.pam.size() > kMaxPamLength)
    fail(ErrorKind::request, "the PAM is longer than the limit of {} letters", kMaxPamLength);
  if (std::ranges::find(options.pam, 0U, bases_of) != options.pam.end())
    fail(ErrorKind::request, "the PAM {} must be IUPAC nucleotide letters only, such as NGG", quote(options.pam));
}

// Whether a pattern with letters is to ignore their case, or not to.
bool any_with_letters(const PatternList& patterns, bool ignores_case) {
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    if (patterns.ignores_case(index) == ignores_case && std::ranges::any_of(patterns.text(index), is_letter))
      return true;
  }
  return false;
}

}  // namespace

Variants::Variants(const PatternList& patterns, const SearchOptions& options, ShortPatterns short_patterns)
    : is_dna_(options.alphabet == Alphabet::dna), has_two_strands_(is_dna_ && options.strand == Strands::both) {
  if (!is_dna_ && options.strand == Strands::reverse) {
    fail(ErrorKind::request, "only DNA has a reverse strand; give --alphabet dna");
  }
  check_pam(options);
  std::size_t total = 0;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    check_pattern(patterns, index, options, short_patterns == ShortPatterns::kept);
    total += patterns.text(index).size() + options.pam.size();
  }
  if (total > kMaxPatternBytes) fail(ErrorKind::request, "the patterns together are longer than the limit of 1 GiB");

  const bool some_ignore_case = !is_dna_ && !options.ignore_case && any_with_letters(patterns, true);
  const bool has_cased = some_ignore_case && any_with_letters(patterns, false);
  is_dna_ ? describe_dna() : describe_bytes(options.ignore_case || some_ignore_case);
  for (std::size_t symbol = 0; symbol < rarities_.size(); ++symbol) {
    rarities_[symbol] = tests_[symbol].mask != 0 ? rarity_of(frequencies_[symbol]) : kAmbiguousRarity;
  }
  if (is_dna_) first_strand_ = options.strand == Strands::reverse ? Strand::reverse : Strand::forward;
  const std::size_t strands = has_two_strands_ ? 2 : 1;
  symbols_.reserve((strands * total) + kSpellingPadding);
  offsets_.reserve((strands * patterns.size()) + 1);
  if (options.alphabet == Alphabet::utf8 && (options.max_errors > 0 || options.ignore_case))
    code_points_.emplace(patterns, options.ignore_case);
  std::string spelt;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    std::string_view text = patterns.text(index);
    if (!options.pam.empty()) text = spelt.assign(text).append(options.pam);
    if (code_points_ && (code_points_->shares_bytes() || find_non_ascii(text) < text.size())) {
      spelt.clear();
      code_points_->narrow(text, spelt, wide_symbols_);
      text = spelt;
    }
    append(text, first_strand_);
    if (has_two_strands_) append(text, Strand::reverse);
    if (has_cased) spell_cased(text, patterns.ignores_case(index));
  }
  take_census();
  if (has_cased) {
    spellings_.insert(spellings_.begin(), symbols_.begin(), symbols_.end());
    spellings_.resize(spellings_.size() + kSpellingPadding, 0);
  }
  symbols_.resize(symbols_.size() + kSpellingPadding, 0);
  if (is_dna_ && options.max_errors == 0) spell_bases();
}

u32 Variants::shortest_of(std::span<const u32> some) const {
  u32 shortest = ~0U;
  for (const u32 variant : some) shortest = std::min(shortest, length(variant));
  return shortest;
}

bool Variants::is_plain(u32 variant) const {
  return !is_dna_ || std::ranges::all_of((*this)[variant], [&](u8 symbol) { return tests_[symbol].mask != 0; });
}

void Variants::spell_cased(std::string_view pattern, bool ignores_case) {
  cased_.push_back(!ignores_case && std::ranges::any_of(pattern, is_letter));
  spellings_.insert(spellings_.end(), pattern.begin(), pattern.end());
}

void Variants::spell_bases() {
  spellings_.resize(symbols_.size());
  std::ranges::transform(symbols_, spellings_.begin(), [&](u8 symbol) { return tests_[symbol].value; });
}

void Variants::take_census() {
  for (const u8 symbol : symbols_) ++census_[symbol];
  double pairs = 0;
  for (std::size_t symbol = 0; symbol < census_.size(); ++symbol) {
    pairs += census_[symbol] * (census_[symbol] - 1.0);
    for (std::size_t byte = 0; census_[symbol] > 0 && byte < is_matched_.size(); ++byte) {
      is_matched_[byte] |= matches(view(), static_cast<u8>(byte), static_cast<u8>(symbol));
    }
  }
  const auto size = static_cast<double>(std::max<std::size_t>(symbols_.size(), 1));
  match_chance_ = is_dna_ ? 0.25 : std::min(pairs / (size * size), 0.5);
}

void Variants::describe_bytes(bool ignore_case) {
  if (ignore_case) folding_ = Folding::letters;
  for (std::size_t byte = 0; byte < codes_.size(); ++byte) {
    const auto character = static_cast<char>(byte);
    const bool folds = ignore_case && is_letter(character);
    const auto code = static_cast<u8>(folds ? to_upper(character) : character);
    codes_[byte] = code;
    tests_[code] = {folds ? kAllButCase : u8{0xFF}, code};
    frequencies_[code] += guess_frequency(character);
  }
}

void Variants::describe_dna() {
  folding_ = Folding::bases;
  for (std::size_t byte = 0; byte < codes_.size(); ++byte) {
    const auto bases = static_cast<u8>(bases_of(static_cast<char>(byte)));
    codes_[byte] = bases != 0 ? bases : kNotABase;
  }
  frequencies_.fill(1);
  for (const char base : {'A', 'C', 'G', 'T'}) {
    tests_[bases_of(base)] = {base == 'T' ? kAllButCaseAndLast : kAllButCase, static_cast<u8>(base)};
    frequencies_[bases_of(base)] = 0.25F;
  }
}

void Variants::append(std::string_view pattern, Strand strand) {
  symbols_.resize(symbols_.size() + pattern.size());
  u8* const out = symbols_.data() + offsets_.back();
  const auto code_of = [codes = codes_.data()](char byte) { return codes[static_cast<u8>(byte)]; };
  if (strand == Strand::reverse) {
    std::ranges::transform(std::views::reverse(pattern), out, [&](char byte) { return complement(code_of(byte)); });
  } else if (folding_ == Folding::none) {
    pattern.copy(reinterpret_cast<char*>(out), pattern.size());
  } else {
    std::ranges::transform(pattern, out, code_of);
  }
  offsets_.push_back(static_cast<u32>(symbols_.size()));
  longest_ = std::max(longest_, static_cast<u32>(pattern.size()));
}

}  // namespace warpmatch
