#include "io/sniff.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/arithmetic.hpp"
#include "base/characters.hpp"

namespace warpmatch::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kFormatSample = 16 * kKiB;
constexpr std::size_t kLargestSample = 4 * kMiB;
constexpr std::size_t kAlphabetLetters = 10'000;

struct Signature {
  std::string_view magic;
  std::string_view advice;
};

constexpr std::string_view kOtherCapture =
    "this is a kind of capture that cannot be read; convert it with `editcap -F pcapng`";
constexpr std::string_view kUtf32 = "UTF-32 is not supported; convert it with `iconv -f UTF-32 -t UTF-8`";
constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";
constexpr std::string_view kCram = "this is a CRAM file; convert it with `samtools fastq`";

constexpr std::array kCompressions{
    Signature{"\xFD\x37zXZ\0"sv, "xz compression is not supported; pipe the file through `xz -dc`"},
    Signature{"\x04\x22\x4D\x18"sv, "lz4 compression is not supported; pipe the file through `lz4 -dc`"},
    Signature{"LZIP\1"sv, "lzip compression is not supported; pipe the file through `lzip -dc`"},
    Signature{"\x1F\x9D"sv, "compress's .Z format is not supported; pipe the file through `gzip -dc`"},
};

constexpr std::array kContainers{
    Signature{"BAM\1"sv, "this is a BAM file; convert it with `samtools fastq`"},
    Signature{"CRAM\2"sv, kCram},
    Signature{"CRAM\3"sv, kCram},
    Signature{"PAR1\x15"sv, "this is a Parquet file; export the column as lines of text"},
    Signature{"PK\3\4"sv, "this is a zip archive or an Office file; use `unzip -p`, or save it as CSV or text"},
    Signature{"\xD0\xCF\x11\xE0"sv, "this is an old Office file, or a locked one; save it as CSV or text"},
    Signature{"7z\xBC\xAF\x27\x1C"sv, "this is a 7z archive; unpack it first"},
    Signature{"\x43\x27\x41\x1A"sv, "this is a 2bit file; convert it with `twoBitToFa`"},
    Signature{"\x34\xCD\xB2\xA1"sv, kOtherCapture},  // Kuznetzov's pcap.
    Signature{"\xA1\xB2\xCD\x34"sv, kOtherCapture},
    Signature{"snoop\0\0\0"sv, kOtherCapture},
    Signature{"GMBU\0"sv, kOtherCapture},  // Network Monitor.
};

constexpr std::array kEncodings{
    Signature{"\xFF\xFE\0\0"sv, kUtf32},
    Signature{"\0\0\xFE\xFF"sv, kUtf32},
};

std::string_view advice_for(std::string_view head, std::span<const Signature> signatures) {
  const auto found = std::ranges::find_if(signatures, [&](const Signature& s) { return head.starts_with(s.magic); });
  return found == signatures.end() ? ""sv : found->advice;
}

bool holds_at(std::string_view head, std::size_t offset, std::string_view magic) {
  return head.size() >= offset && head.substr(offset).starts_with(magic);
}

// What the lines that would be sequence hold.
struct Census {
  std::size_t letters = 0;
  std::size_t lower_case = 0;
  std::size_t iupac = 0;
  std::size_t plain_bases = 0;  // A, C, G, T, U or N.
  std::size_t foreign = 0;      // No letter, gap or stop.
  std::size_t inner_spaces = 0;

  void add(std::string_view line) {
    for (const char c : trim(line)) {
      if (letters == kAlphabetLetters) return;
      letters += is_letter(c) ? 1 : 0;
      lower_case += is_lower(c) ? 1 : 0;
      iupac += bases_of(c) != 0 ? 1 : 0;
      plain_bases += "ACGTUN"sv.find(to_upper(c)) != std::string_view::npos ? 1 : 0;
      inner_spaces += is_space(c) ? 1 : 0;
      foreign += is_letter(c) || is_space(c) || "*-."sv.find(c) != std::string_view::npos ? 0 : 1;
    }
  }
  [[nodiscard]] bool is_dna() const { return iupac * 10 >= letters * 9 && plain_bases * 2 >= letters; }
  [[nodiscard]] bool is_sequence() const {
    return is_dna() ? foreign <= letters : foreign * 10 <= letters && (inner_spaces * 20 <= letters || lower_case == 0);
  }
};

Census fasta_census(std::string_view text) {
  Census census;
  while (!text.empty() && census.letters < kAlphabetLetters) {
    if (const std::string_view line = trim(take_line(text)); !line.starts_with('>') && !line.starts_with(';'))
      census.add(line);
  }
  return census;
}

Census fastq_census(std::string_view text) {
  Census census;
  while (!(text = skip_space(text)).empty() && census.letters < kAlphabetLetters) {
    take_line(text);
    std::size_t length = 0;
    for (std::string_view line; !text.empty() && !(line = trim(take_line(text))).starts_with('+');) {
      census.add(line);
      length += line.size();
    }
    while (length > 0 && !text.empty()) length = subtract_to_zero(length, trim(take_line(text)).size());
  }
  return census;
}

constexpr std::size_t kConvincingLetters = 20;

// For text that has reason to be something else.
bool is_surely_sequence(const Census& census) {
  if (census.letters == 0 || census.foreign > 0) return false;
  if (census.inner_spaces > 0) return census.plain_bases == census.letters && census.letters >= kConvincingLetters / 2;
  return census.is_dna() || (census.lower_case == 0 && census.letters >= kConvincingLetters);
}

// Quoted mail and shell prompts also begin with `>`, most often with a space or another `>` after it.
bool looks_like_fasta(std::string_view text) {
  const Census census = fasta_census(text);
  const bool quotes_every_line = census.letters == 0 && trim(text).find('\n') != std::string_view::npos;
  const bool is_short_reply = census.lower_case * 2 > census.letters && census.letters < kConvincingLetters;
  if (quotes_every_line || is_short_reply || text.starts_with("> ") || text.starts_with(">>")) {
    return is_surely_sequence(census);
  }
  return census.is_sequence();
}

bool is_fasta_under_comments(std::string_view text) {
  while (text.starts_with(';') || text.starts_with('#')) {
    take_line(text);
    text = skip_space(text);
  }
  return text.starts_with('>') && is_surely_sequence(fasta_census(text));
}

bool looks_like_fastq(std::string_view text, bool is_whole_file) {
  take_line(text);
  Census census;
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (line.starts_with('+')) return census.is_sequence();
    if (line.starts_with('@')) return false;
    census.add(line);
  }
  return !is_whole_file && census.letters == kAlphabetLetters && census.is_dna();  // One long read.
}

// As a skippable frame of zstd does, such as the one that pzstd writes first. Its magic has four free bits.
bool begins_as_skippable(std::string_view head) {
  return !head.empty() && (head.front() & 0xF0) == 0x50 && "\x2A\x4D\x18"sv.starts_with(head.substr(1, 3));
}

}  // namespace

std::string extension_of(std::string_view path) {
  std::string name(path.substr(path.rfind('/') + 1));
  for (char& c : name) c = is_letter(c) ? static_cast<char>(c | 0x20) : c;
  if (name.ends_with(".gz") || name.ends_with(".bgz") || name.ends_with(".zst")) name.erase(name.rfind('.'));
  return name.substr(std::min(name.size(), name.rfind('.')));
}

bool is_fasta_extension(std::string_view extension) {
  constexpr std::array kExtensions{".fa"sv, ".fasta"sv, ".fna"sv, ".faa"sv, ".fas"sv, ".fsa"sv, ".ffn"sv};
  return std::ranges::find(kExtensions, extension) != kExtensions.end();
}

std::string_view peek_signature(PeekStream& stream) {
  constexpr std::array kOthers{Signature{kGzipMagic, {}}, Signature{kZstdMagic, {}}, Signature{kByteOrderMark, {}},
                               Signature{"\xFE\xFF"sv, {}}, Signature{"BZh91AY&SY"sv, {}}};
  const auto may_become = [&](const Signature& signature) {
    return stream.head().size() < signature.magic.size() && signature.magic.starts_with(stream.head());
  };
  stream.peek_ready(kBinarySample);
  while (!stream.ended() &&
         ((stream.head().size() < kZstdMagic.size() && begins_as_skippable(stream.head())) ||
          std::ranges::any_of(kOthers, may_become) || std::ranges::any_of(kCompressions, may_become) ||
          std::ranges::any_of(kEncodings, may_become))) {
    stream.peek(stream.head().size() + 1);
  }
  return stream.head();
}

bool is_zstd(std::string_view head) {
  return head.starts_with(kZstdMagic) || (head.size() >= kZstdMagic.size() && begins_as_skippable(head));
}

std::string_view peek_first_line(PeekStream& stream) {
  while (!stream.ended() && stream.head().size() < kFormatSample &&
         skip_space(stream.head()).find('\n') == std::string_view::npos) {
    stream.peek(stream.head().size() + 1);
  }
  return stream.head();
}

std::string_view unsupported_compression(std::string_view head) {
  if (head.starts_with("BZh") && (holds_at(head, 4, "1AY&SY") || holds_at(head, 4, "\x17\x72\x45\x38\x50\x90"))) {
    return "bzip2 compression is not supported; pipe the file through `bzip2 -dc`";
  }
  return advice_for(head, kCompressions);
}

bool is_capture(std::string_view head) {
  constexpr std::array kMagics{"\xD4\xC3\xB2\xA1"sv, "\xA1\xB2\xC3\xD4"sv, "\x4D\x3C\xB2\xA1"sv,
                               "\xA1\xB2\x3C\x4D"sv, "\x34\xCD\xB2\xA1"sv, "\xA1\xB2\xCD\x34"sv};
  if (head.starts_with("\n\r\r\n"))
    return holds_at(head, 8, "\x4D\x3C\x2B\x1A") || holds_at(head, 8, "\x1A\x2B\x3C\x4D");
  return std::ranges::find(kMagics, head.substr(0, 4)) != kMagics.end();
}

std::string_view unsupported_container(std::string_view head) {
  constexpr std::size_t kTarMagicOffset = 257;
  if (holds_at(head, kTarMagicOffset, "ustar\0"sv) || holds_at(head, kTarMagicOffset, "ustar  \0"sv)) {
    return "this is a tar archive; pipe it through `tar -xO`, or give --input lines";
  }
  return advice_for(head, kContainers);
}

std::string_view unsupported_encoding(std::string_view head) { return advice_for(head, kEncodings); }

bool looks_like_utf16(std::string_view head) {
  // Without a mark, text shows as units from the alphabets up to Arabic, some of them ASCII and so half NUL.
  constexpr std::size_t kProbe = 16;
  const std::string_view probe = head.substr(0, kProbe);
  for (std::size_t high = 0; high < 2 && probe.size() >= 4; ++high) {
    bool is_text = true;
    bool has_ascii = false;
    for (std::size_t at = 0; at + 1 < probe.size(); at += 2) {
      const int unit =
          (static_cast<std::uint8_t>(probe[at + high]) << 8) | static_cast<std::uint8_t>(probe[at + 1 - high]);
      const bool is_ascii = unit <= '~' && (unit >= ' ' || is_space(static_cast<char>(unit)));
      is_text = is_text && (is_ascii || (unit >= 0xA0 && unit < 0x700));
      has_ascii = has_ascii || is_ascii;
    }
    if (is_text && has_ascii) return true;
  }
  return false;
}

bool has_position_numbers(std::string_view fasta) {
  fasta = skip_space(fasta);
  take_line(fasta);
  const std::string_view line = trim(take_line(fasta));
  return line.size() > 2 && line.starts_with("1 ") && is_letter(line[2]);
}

InputFormat guess_format(PeekStream& stream, std::string_view extension) {
  const std::string first(skip_space(peek_first_line(stream)).substr(0, 1));  // Peeking further moves the head.
  const bool named_fastq = extension == ".fq" || extension == ".fastq";
  const auto sample = [&] { return skip_space(stream.peek(kFormatSample + 1).substr(0, kFormatSample)); };
  if (first.starts_with('>')) {
    return is_fasta_extension(extension) || looks_like_fasta(sample()) ? InputFormat::fasta : InputFormat::lines;
  }
  if (first.starts_with('@')) {
    const std::string_view text = sample();
    const bool is_whole_file = stream.head().size() <= kFormatSample;
    return named_fastq || looks_like_fastq(text, is_whole_file) ? InputFormat::fastq : InputFormat::lines;
  }
  // Headers under a preamble: read as lines, hits across line breaks would be lost, so the parser must see it.
  if (is_fasta_extension(extension) && sample().find("\n>") != std::string_view::npos) return InputFormat::fasta;
  if ((first.starts_with(';') || first.starts_with('#')) && is_fasta_under_comments(sample()))
    return InputFormat::fasta;
  if (named_fastq && sample().find("\n@") != std::string_view::npos) return InputFormat::fastq;
  return InputFormat::lines;
}

bool looks_like_dna(std::string_view sequence) {
  Census census;
  census.add(sequence);
  return census.is_dna();
}

Alphabet guess_alphabet(PeekStream& stream, InputFormat format) {
  if (format == InputFormat::raw || format == InputFormat::pcap) return Alphabet::bytes;
  if (format == InputFormat::lines || format == InputFormat::jsonl) return Alphabet::utf8;
  for (std::size_t size = kFormatSample;; size *= 4) {
    const std::string_view sample = stream.peek(size).substr(0, size);
    const Census census = format == InputFormat::fasta ? fasta_census(sample) : fastq_census(sample);
    if (census.letters == kAlphabetLetters || sample.size() < size || size >= kLargestSample) {
      return census.is_dna() ? Alphabet::dna : Alphabet::bytes;
    }
  }
}

}  // namespace warpmatch::io
