// Pattern lists, and the files that they are read from.
#include "warpmatch/patterns.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/characters.hpp"
#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "base/limits.hpp"
#include "io/input.hpp"
#include "io/lists.hpp"
#include "io/rules.hpp"
#include "io/sniff.hpp"
#include "io/table.hpp"

namespace warpmatch {
namespace {

PatternFormat guess_format(const io::Input& input, const PatternFileOptions& options) {
  const std::string extension = io::extension_of(input.path);
  if (extension == ".csv" || extension == ".tsv" || !options.column.empty()) return PatternFormat::table;
  if (extension == ".hex") return PatternFormat::hex;
  if (extension == ".rules") return PatternFormat::snort;
  const bool has_header = trim(io::peek_first_line(*input.stream)).starts_with('>');
  const bool is_fasta = io::is_fasta_extension(extension) || (options.text_is_sequences && has_header);
  return is_fasta ? PatternFormat::fasta : PatternFormat::lines;
}

void check_dna(std::string_view pattern, std::string_view name, const io::Input& input, std::size_t line) {
  if (const std::string why = why_not_dna(pattern); !why.empty()) {
    input.refuse_at(line,
                    formatted("pattern {}{} {}", quote(name), name == pattern ? "" : " (" + quote(pattern) + ")", why));
  }
}

void read_lines(std::string_view text, const io::Input& input, const PatternFileOptions& options,
                PatternList& patterns) {
  io::Doubts warn(input, options.warn);
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = options.verbatim ? take_stored_line(text) : io::take_listed_line(text);
    if (options.alphabet == Alphabet::dna) {
      line = trim(line);
      check_dna(line, line, input, number);
    }
    if (!line.empty() || options.blank_lines == BlankLines::kept || options.verbatim) {
      patterns.add(line);
    } else if (options.blank_lines == BlankLines::warned_of) {
      warn(number, "blank lines, which would match everything, are skipped");
    }
  }
}

void read_column(std::string text, const io::Input& input, const PatternFileOptions& options, PatternList& patterns) {
  io::Doubts warn(input, options.warn);
  const bool is_dna = options.alphabet == Alphabet::dna;
  std::pair<std::size_t, std::size_t> shortest{kMaxPatternBytes, 0};  // And its line.
  std::size_t longest = 0;
  const auto add = [&](const io::TableRow& row) {
    if (row.is_blank) return;
    if (row.cell.empty()) return warn(row.line, "rows without a pattern are skipped");
    std::string pattern(row.cell);
    if (is_dna) {
      std::erase_if(pattern, is_space);  // Vendors write bases in threes.
      check_dna(pattern, row.name.empty() ? row.cell : row.name, input, row.line);
    }
    if (pattern.find('\n') != std::string::npos) warn(row.line, "this pattern spans lines; is a quote out of place?");
    shortest = std::min(shortest, {pattern.size(), row.line});
    longest = std::max(longest, pattern.size());
    patterns.add(pattern, row.name);
  };
  const auto* advice =
      options.column.empty() ? "for a plain list give --patterns-as lines" : "for a plain list leave it out";
  io::read_table(std::move(text), input, options.column, advice, add, std::ref(warn));
  // NA and TBD are IUPAC letters.
  if (is_dna && shortest.first <= longest / 4)
    warn(shortest.second, "this sequence is far shorter than the others; is it a note or a placeholder?");
}

// Wireshark and hexdump set an offset apart by two spaces, and xxd by a colon and one.
bool begins_with_offset(std::string_view line) {
  const std::size_t digits = line.find_first_of(" :");
  if (digits < 4 || digits == std::string_view::npos) return false;
  const std::string_view next = skip_space(line.substr(digits + 1));
  return line.substr(digits + 1).starts_with(' ') && next.substr(0, next.find(' ')).size() != digits;
}

// As tools print it: bytes may be parted by punctuation, and begin with 0x or \x.
void read_hex(std::string_view text, const io::Input& input, PatternList& patterns) {
  constexpr std::string_view kSeparators = " \t:,{}|";
  std::string bytes;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = io::take_listed_line(text);
    line = trim(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    if (begins_with_offset(line))
      input.refuse_at(number, "this is a dump with offsets; give the bytes alone, as `xxd -p` prints them");
    bytes.clear();
    for (std::string_view rest = line; rest.find_first_not_of(kSeparators) != std::string_view::npos;
         rest.remove_prefix(2)) {
      rest.remove_prefix(rest.find_first_not_of(kSeparators));
      if (!bytes.empty() && rest.starts_with('-')) rest.remove_prefix(1);
      if (rest.starts_with("0x") || rest.starts_with("0X") || rest.starts_with("\\x")) rest.remove_prefix(2);
      const std::optional<char> byte = hex_byte(rest);
      if (!byte) input.refuse_at(number, formatted("{} is not a pair of hex digits", quote(rest.substr(0, 2))));
      bytes += *byte;
    }
    if (bytes.empty()) input.refuse_at(number, "there are no hex digits");
    patterns.add(bytes, line);
  }
}

void read_fasta(std::string_view text, const io::Input& input, bool is_dna, PatternList& patterns) {
  std::string_view name;
  std::string sequence;
  std::size_t header_line = 0;
  const auto end_record = [&] {
    if (header_line == 0) return;
    if (sequence.empty()) input.refuse_at(header_line, formatted("pattern {} is empty", quote(name)));
    if (is_dna) check_dna(sequence, name, input, header_line);
    patterns.add(sequence, name);
    sequence.clear();
  };
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(io::take_listed_line(text));
    if (line.starts_with('>')) {
      end_record();
      name = trim(line.substr(1));
      name = name.substr(0, name.find_first_of(kWhiteSpace));
      header_line = number;
    } else if (!line.empty()) {
      if (line.starts_with(';')) input.refuse_at(number, "FASTA comments are not supported");
      if (header_line == 0)
        input.refuse_at(number, "FASTA must begin with a '>' header; for plain lines give --patterns-as lines");
      if (line.find('>') != std::string_view::npos) input.refuse_at(number, "there is a '>' inside a sequence");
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

void PatternList::add(std::string_view text, std::string_view name, Case letters) {
  if (entries_.size() == kMaxPatterns)
    fail(ErrorKind::request, "there are more patterns than the limit of 100 million");
  const std::size_t size = bytes_.size();
  const std::size_t end = size + text.size() + name.size();
  // Either may be a view of this list, so the old bytes outlive the copy.
  std::string old;
  if (end > bytes_.capacity()) {
    old.reserve(std::max(end, 2 * size));
    old.append(bytes_).append(text).append(name).swap(bytes_);
  } else {
    bytes_.append(text).append(name);
  }
  entries_.push_back({size + text.size(), end});
  if (letters == Case::ignored) {
    ignores_case_.resize(entries_.size());
    ignores_case_.back() = true;
  }
}

void PatternList::add_file(const std::string& path, const PatternFileOptions& options) {
  io::Input input(path, options.verbatim);
  if (!options.verbatim) {
    input.expect_no_container();
    input.expect_text();
  }
  const PatternFormat format =
      options.format == PatternFormat::automatic ? guess_format(input, options) : options.format;
  if (!options.column.empty() && format != PatternFormat::table)
    fail(ErrorKind::request, "only a table of patterns has columns; give --patterns-as table");
  std::string text = io::read_whole(input, !options.verbatim, [&](std::uint64_t size) {
    if (size > kMaxPatternBytes) input.refuse("a pattern file can hold at most 1 GiB");
  });
  const std::size_t line_ends = count_newlines(text);
  if (line_ends > kMaxPatterns) input.refuse("a pattern file can hold at most 100 million lines");
  const std::size_t old_bytes = bytes_.size();
  const std::size_t old_entries = entries_.size();
  const bool is_binary = format == PatternFormat::hex || format == PatternFormat::snort;
  try {
    if (format == PatternFormat::hex) {
      read_hex(text, input, *this);
    } else if (format == PatternFormat::snort) {
      io::read_rules(text, input, *this);
    } else if (format == PatternFormat::table) {
      read_column(std::move(text), input, options, *this);
    } else if (format == PatternFormat::fasta) {
      read_fasta(text, input, options.alphabet == Alphabet::dna, *this);
    } else {
      if (old_entries == 0) {
        bytes_.reserve(text.size());
        entries_.reserve(std::min(line_ends, text.size() / 8) + 1);
      }
      read_lines(text, input, options, *this);
    }
  } catch (...) {
    bytes_.resize(old_bytes);
    entries_.resize(old_entries);
    ignores_case_.resize(std::min(ignores_case_.size(), old_entries));
    throw;
  }
  is_binary_ |= is_binary && entries_.size() > old_entries;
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

bool PatternList::ignores_case(std::size_t index) const { return index < ignores_case_.size() && ignores_case_[index]; }

bool PatternList::is_utf8() const {
  if (find_non_ascii(bytes_) == bytes_.size()) return true;
  for (std::size_t index = 0; index < size(); ++index) {
    if (!is_valid_utf8(text(index))) return false;
  }
  return true;
}

}  // namespace warpmatch
