#include "io/file_source.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"

namespace warpmatch::io {
namespace {

// Below this a file is read to its real end, because those in /proc and /sys misstate their size.
constexpr std::uint64_t kLeastParallelBytes = 64 * kKiB;

std::unique_ptr<Parser> make_parser(const Input& input) {
  switch (input.format) {
    case InputFormat::raw: return make_raw_parser();
    case InputFormat::fasta: return make_fasta_parser();
    case InputFormat::fastq: return make_fastq_parser();
    case InputFormat::pcap: return make_capture_parser(input.file->name());
    default: return make_lines_parser();
  }
}

bool has_starts(Layout layout) { return layout == Layout::named || layout == Layout::numbered; }

}  // namespace

FileSource::FileSource(Input& input, Margins margins)
    : file_(input.file), stream_(std::move(input.stream)), parser_(make_parser(input)), margins_(margins) {
  if (!stream_) fail(ErrorKind::request, "{}: a File can be searched only once", file_->name());
  size_ = remaining_ = stream_->remaining().value_or(kUnknown);
  is_parallel_ = !input.compressed && file_->remaining().value_or(0) >= kLeastParallelBytes;
  if (is_parallel_) {
    offset_ = file_->position() - stream_->head().size();
    file_->skip_to_end();
  }
  // These records begin at a header, so what comes before the first is an empty record -1.
  if (has_starts(parser_->layout())) --tail_.record;
}

bool FileSource::next(Chunk& chunk, std::size_t bytes, Staging& staging) {
  if (ended_) return false;
  bytes = std::min<std::uint64_t>(bytes, std::max<std::uint64_t>(remaining_, kLeastParallelBytes));
  const std::size_t room_before = round_up(margins_.lead + margins_.trail + kStripGap, kCacheLine);
  std::span<char> out(staging.stage(room_before + bytes + kStripGap) + room_before, bytes);

  std::unique_lock lock(read_mutex_);
  if (ended_) return false;
  chunk.sequence = sequence_++;
  try {
    is_parallel_ ? read_in_parallel(out, chunk, lock) : read_in_turn(out, chunk, lock);
    parse(out, chunk);
    return true;
  } catch (const Abandoned&) {
    return false;
  } catch (...) {
    stop_from(chunk.sequence);
    throw;
  }
}

void FileSource::read_in_parallel(std::span<char>& out, Chunk& chunk, std::unique_lock<std::mutex>& lock) {
  const std::uint64_t offset = offset_;
  out = out.first(std::min<std::uint64_t>(out.size(), remaining_));
  offset_ += out.size();
  chunk.last = (remaining_ -= out.size()) == 0;
  if (chunk.last) ended_ = true;
  lock.unlock();
  file_->read_at(offset, out);
}

void FileSource::read_in_turn(std::span<char>& out, Chunk& chunk, std::unique_lock<std::mutex>& lock) {
  std::size_t size = 0;
  chunk.last = false;
  // Each chunk copies its margins, so a slow pipe is waited for when they are large.
  const std::size_t least = subtract_to_zero(margins_.lead + margins_.trail, kLeastParallelBytes);
  while (!chunk.last && size < out.size() && (size <= least || stream_->is_ready())) {
    const std::size_t got = stream_->read(out.subspan(size));
    size += got;
    chunk.last = got == 0;
  }
  out = out.first(size);
  offset_ += size;
  remaining_ = stream_->remaining().value_or(kUnknown);
  size_ = remaining_ == kUnknown ? kUnknown : offset_ + remaining_;
  if (chunk.last) ended_ = true;
  lock.unlock();
}

void FileSource::parse(std::span<char> bytes, Chunk& chunk) {
  chunk.input_bytes = bytes.size();
  chunk.layout = parser_->layout();
  chunk.own_starts.assign(1, 0);
  chunk.name_starts.assign(1, 0);
  chunk.names.clear();
  chunk.damage = nullptr;
  const Piece piece{bytes, chunk.last, file_->name(), parse_turnstile_, chunk.sequence};
  const Parsed parsed = parser_->parse(piece, chunk);
  if (chunk.damage) {
    chunk.last = true;
    stop_from(chunk.sequence + 1);
  }
  if (!stitch_turnstile_.pass(chunk.sequence, [&] { stitch(piece, parsed, chunk); })) throw Abandoned{};
}

void FileSource::stitch(const Piece& piece, const Parsed& parsed, Chunk& chunk) {
  const std::size_t carried = tail_.text.size();
  char* const begin = parsed.text.data() - carried;
  tail_.text.copy(begin, carried);
  const std::string_view text(begin, carried + parsed.text.size());
  const bool begins_records = parsed.records_begun > 0;
  const std::size_t open_begin = begins_records ? carried + parsed.last_begin : 0;
  const std::size_t to =
      chunk.last ? text.size() : std::max({open_begin, subtract_to_zero(text.size(), margins_.trail), tail_.owned});

  chunk.text = text;
  chunk.from = static_cast<std::uint32_t>(tail_.owned);
  chunk.to = static_cast<std::uint32_t>(to);
  chunk.first_record = tail_.record;
  chunk.origin = static_cast<std::int64_t>(tail_.offset);
  if (has_starts(chunk.layout)) {
    // The parser's starts count from its own text, and stay as they are.
    chunk.origin = -static_cast<std::int64_t>(carried);
    chunk.own_starts.front() = chunk.origin - static_cast<std::int64_t>(tail_.offset);
    chunk.starts = chunk.own_starts;
  }
  if (chunk.layout == Layout::named) {
    tail_.name.append(chunk.names, 0, begins_records ? chunk.name_starts[1] : chunk.names.size());
    piece.check_name(tail_.name.size());
    chunk.first_name = tail_.name;
    if (begins_records) tail_.name.assign(chunk.names, chunk.name_starts.back());
  }

  const std::size_t kept_from = std::max(open_begin, subtract_to_zero(to, margins_.lead));
  tail_.text = text.substr(kept_from);
  tail_.owned = to - kept_from;
  tail_.offset = (begins_records ? 0 : tail_.offset) + (kept_from - open_begin);
  tail_.record += parsed.records_begun;
}

std::optional<std::uint64_t> FileSource::remaining() const { return if_known(remaining_); }

std::optional<std::uint64_t> FileSource::size() const { return if_known(size_); }

void FileSource::cancel() {
  stop_from(0);
  file_->cancel();
}

void FileSource::stop_from(std::uint64_t sequence) {
  ended_ = true;
  parse_turnstile_.close_from(sequence);
  stitch_turnstile_.close_from(sequence);
}

}  // namespace warpmatch::io
