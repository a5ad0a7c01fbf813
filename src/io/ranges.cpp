#include "io/ranges.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/parallel.hpp"

namespace warpmatch::io {
namespace {

class RecordFinder {
 public:
  explicit RecordFinder(const Input& input) : input_(input), size_(input.file->size().value_or(0)) {}

  // The first place in [from, to) where a record is known to begin.
  std::optional<std::uint64_t> find(std::uint64_t from, std::uint64_t to) {
    to = std::min(to, size_);
    for (std::uint64_t line = next_line(from - 1, to); line < to; line = next_line(line, to)) {
      if (begins_record(line)) return line;
    }
    return std::nullopt;
  }

  // A quality line may begin with '@', but no '+' line comes two after it. Wrapped ones can look like anything; a cut
  // among them would leave the range before it with a record that is cut short, which is an error.
  bool begins_unwrapped_reads(std::uint64_t line) {
    constexpr int kReadsChecked = 2;
    for (int read = 0; read < kReadsChecked; ++read) {
      if (at(line) != '@') return false;
      std::array<std::uint64_t, 4> after{};
      for (std::uint64_t& next : after) line = next = next_line(line, size_);
      if (at(after[0]) == '@' || at(after[1]) != '+' || after[1] - after[0] != after[3] - after[2]) return false;
    }
    return at(line) == '@';
  }

 private:
  bool begins_record(std::uint64_t line) {
    if (input_.format == InputFormat::fasta) return at(line) == '>';
    return input_.format != InputFormat::fastq || begins_unwrapped_reads(line);
  }

  // Some of the bytes from there on.
  std::string_view view(std::uint64_t offset) {
    constexpr std::uint64_t kBlock = 64 * kKiB;
    if (offset < block_begin_ || offset >= block_begin_ + block_.size()) {
      block_.resize(std::min(kBlock, size_ - offset));
      input_.file->read_at(block_begin_ = offset, block_);
    }
    return std::string_view(block_).substr(offset - block_begin_);
  }

  char at(std::uint64_t offset) { return offset < size_ ? view(offset).front() : '\0'; }

  // The place after the first LF from `offset` on, or at least `limit`.
  std::uint64_t next_line(std::uint64_t offset, std::uint64_t limit) {
    while (offset < limit) {
      const std::string_view bytes = view(offset);
      if (const std::size_t end = bytes.find('\n'); end != std::string_view::npos) return offset + end + 1;
      offset += bytes.size();
    }
    return offset;
  }

  const Input& input_;
  const std::uint64_t size_;
  std::string block_;
  std::uint64_t block_begin_ = 0;
};

std::uint64_t count_lines_before(const FileStream& file, std::uint64_t end, unsigned threads) {
  constexpr std::uint64_t kPart = 16 * kMiB;
  constexpr std::uint64_t kBlock = 256 * kKiB;
  std::atomic<std::uint64_t> lines = 0;
  for_each_part(divide_up(end, kPart), threads_for(threads), [&](std::size_t part) {
    std::string block;
    for (std::uint64_t offset = part * kPart; offset < std::min(end, (part + 1) * kPart); offset += kBlock) {
      block.resize(std::min(kBlock, end - offset));
      file.read_at(offset, block);
      lines += count_newlines(block);
    }
  });
  return lines;
}

void read_only(Input& input, std::uint64_t from, std::uint64_t to) {
  input.take_stream();
  input.file->narrow(from, to);
  input.stream = std::make_shared<PeekStream>(input.file);
}

void narrow_raw(Input& input, std::uint64_t from, std::uint64_t to, std::uint64_t size, Margins margins) {
  Cut& cut = input.cut;
  cut.lead.resize(std::min<std::uint64_t>(from, margins.lead));
  input.file->read_at(cut.lead_offset = from - cut.lead.size(), cut.lead);
  cut.trail = std::min<std::uint64_t>(size - to, margins.trail);
  read_only(input, from, to + cut.trail);
}

}  // namespace

bool is_divisible(const Input& input) {
  const std::uint64_t size = input.file->size().value_or(0);
  if (size == 0 || input.path == "-" || input.is_decoded || input.format == InputFormat::pcap) return false;
  return input.format != InputFormat::fastq || RecordFinder(input).begins_unwrapped_reads(input.text_begin);
}

bool narrow(Input& input, const ByteRange& range, const RangeRules& rules) {
  if (range.from > range.to) fail(ErrorKind::request, "a range of bytes cannot end before it begins");
  if (range.from == range.to) return false;
  const std::uint64_t size = input.file->size().value_or(0);
  if (range.from == 0 && range.to >= size) return true;
  const bool is_raw = input.format == InputFormat::raw;
  if (!is_divisible(input) || (is_raw && rules.needs_whole_records)) return range.from == 0;
  if (range.from >= size) return false;
  if (is_raw) {
    narrow_raw(input, range.from, std::min(range.to, size), size, rules.margins);
    return true;
  }

  // The first record begins at 0, with any byte-order mark.
  RecordFinder finder(input);
  const std::optional<std::uint64_t> from = range.from == 0 ? input.text_begin : finder.find(range.from, range.to);
  if (!from) return false;
  read_only(input, *from, finder.find(range.to, size).value_or(size));
  if (range.from == 0) return true;
  if (range.counts_earlier_lines && (input.format == InputFormat::lines || input.format == InputFormat::jsonl)) {
    input.cut.earlier_lines = count_lines_before(*input.file, *from, rules.threads);
  } else {
    input.file->extend_name(formatted(", from byte {}", *from));
  }
  return true;
}

}  // namespace warpmatch::io
