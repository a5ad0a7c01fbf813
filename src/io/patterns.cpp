// Pattern lists, and the files that they are read from.
#include "warpmatch/patterns.hpp"

#include <algorithm>

#include "base/characters.hpp"
#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "base/limits.hpp"
#include "io/input.hpp"
#include "io/sniff.hpp"

namespace warpmatch {
namespace {

std::string read_whole(const io::Input& input) {
  const auto check = [&](std::uint64_t size) {
    if (size > kMaxPatternBytes) input.refuse("a pattern file can hold at most 1 GiB");
  };
  if (!input.compressed) check(input.stream->remaining().value_or(0));
  std::string bytes;
  for (std::size_t got = 1; got > 0;) {
    const std::size_t size = bytes.size();
    check(size);
    bytes.resize(size + std::clamp<std::size_t>(size, 4 * kKiB, kMiB));
    got = input.stream->read(std::span(bytes).subspan(size));
    bytes.resize(size + got);
  }
  // Old Mac programs, Excel among them, end lines with a CR alone.
  if (bytes.find('\n') == std::string::npos) std::ranges::replace(bytes, '\r', '\n');
  return bytes;
}

PatternFormat guess_format(const io::Input& input, const PatternFileOptions& options) {
  const std::string extension = io::extension_of(input.path);
  if (extension == ".csv" || extension == ".tsv" || extension == ".hex" || extension == ".rules") {
    input.refuse(
        formatted("{} pattern files are not supported; save the patterns alone, as FASTA or one a line, or give "
                  "--patterns-as lines",
                  extension));
  }
  const bool has_header = trim(io::peek_first_line(*input.stream)).starts_with('>');
  const bool is_fasta = io::is_fasta_extension(extension) || (options.text_is_sequences && has_header);
  return is_fasta ? PatternFormat::fasta : PatternFormat::lines;
}

// Files joined by `cat` keep their byte-order marks.
std::string_view take_pattern_line(std::string_view& text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return take_line(text);
}

[[noreturn]] void refuse_at(const io::Input& input, std::size_t line, std::string_view why) {
  input.refuse(formatted("line {}: {}", line, why));
}

void check_dna(std::string_view pattern, std::string_view name, const io::Input& input, std::size_t line) {
  if (const std::string why = why_not_dna(pattern); !why.empty()) {
    refuse_at(input, line,
              formatted("pattern {}{} {}", quote(name), name == pattern ? "" : " (" + quote(pattern) + ")", why));
  }
}

void read_lines(std::string_view text, const io::Input& input, bool is_dna, PatternList& patterns) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_pattern_line(text);
    if (is_dna) {
      line = trim(line);
      check_dna(line, line, input, number);
    }
    if (!line.empty()) patterns.add(line);
  }
}

void read_fasta(std::string_view text, const io::Input& input, bool is_dna, PatternList& patterns) {
  std::string_view name;
  std::string sequence;
  std::size_t header_line = 0;
  const auto end_record = [&] {
    if (header_line == 0) return;
    if (sequence.empty()) refuse_at(input, header_line, formatted("pattern {} is empty", quote(name)));
    if (is_dna) check_dna(sequence, name, input, header_line);
    patterns.add(sequence, name);
    sequence.clear();
  };
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_pattern_line(text));
    if (line.starts_with('>')) {
      end_record();
      name = trim(line.substr(1));
      name = name.substr(0, name.find_first_of(kWhiteSpace));
      header_line = number;
    } else if (!line.empty()) {
      if (line.starts_with(';')) refuse_at(input, number, "FASTA comments are not supported");
      if (header_line == 0)
        refuse_at(input, number, "FASTA must begin with a '>' header; for plain lines give --patterns-as lines");
      if (line.find('>') != std::string_view::npos) refuse_at(input, number, "there is a '>' inside a sequence");
      std::ranges::remove_copy_if(line, std::back_inserter(sequence), is_space);
    }
  }
  end_record();
}

}  // namespace

PatternList::PatternList(std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) add(text);
}

PatternList::PatternList(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) add(text);
}

void PatternList::add(std::string_view text, std::string_view name) {
  const std::string entry = std::string(text).append(name);  // Either may be a view of this list.
  entries_.push_back({bytes_.size() + text.size(), bytes_.size() + entry.size()});
  bytes_ += entry;
}

void PatternList::add_file(const std::string& path, const PatternFileOptions& options) {
  const io::Input input(path);
  input.expect_no_container();
  input.expect_text();
  const PatternFormat format =
      options.format == PatternFormat::automatic ? guess_format(input, options) : options.format;
  const std::string text = read_whole(input);
  const std::size_t old_bytes = bytes_.size();
  const std::size_t old_entries = entries_.size();
  try {
    (format == PatternFormat::fasta ? read_fasta : read_lines)(text, input, options.alphabet == Alphabet::dna, *this);
  } catch (...) {
    bytes_.resize(old_bytes);
    entries_.resize(old_entries);
    throw;
  }
}

std::string_view PatternList::text(std::size_t index) const {
  const std::size_t end = entries_.at(index).text_end;
  return std::string_view(bytes_).substr(0, end).substr(index == 0 ? 0 : entries_[index - 1].name_end);
}

std::string_view PatternList::name(std::size_t index) const {
  const Entry entry = entries_.at(index);
  return entry.name_end == entry.text_end ? text(index)
                                          : std::string_view(bytes_).substr(0, entry.name_end).substr(entry.text_end);
}

bool PatternList::is_utf8() const {
  for (std::size_t index = 0; index < size(); ++index) {
    if (!is_valid_utf8(text(index))) return false;
  }
  return true;
}

}  // namespace warpmatch
