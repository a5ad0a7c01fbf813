#include "io/piece_source.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/bytes.hpp"

namespace warpmatch::io {
namespace {

constexpr std::size_t kSmallPiece = 64 * kKiB;

}  // namespace

PieceSource::PieceSource(Input& input, std::size_t carried)
    : file_(input.file), carried_(carried), open_(std::make_shared<Open>(*file_, input.take_stream())) {
  size_ = remaining_ = open_->stream->remaining().value_or(kUnknown);
}

bool PieceSource::next(Chunk& chunk, std::size_t bytes, Staging& staging) {
  if (ended_) return false;
  bytes = std::min<std::uint64_t>(bytes, std::max<std::uint64_t>(remaining_, kSmallPiece));
  const std::size_t room_before = round_up(carried_ + kStripGap, kCacheLine);
  const std::span<char> out(room_for(chunk, room_before + bytes + kStripGap, staging) + room_before, bytes);

  ++readers_;
  std::unique_lock lock(read_mutex_);
  if (ended_) {
    --readers_;
    return false;
  }
  chunk.sequence = sequence_++;
  std::shared_ptr<Open> open = open_;
  Claim claim = claim_piece(*open->stream, out, chunk);
  if (chunk.last) open_.reset();
  --readers_;
  lock.unlock();
  try {
    if (claim.fill) fill(claim, chunk);
    open.reset();
    chunk.input_bytes = claim.size;
    make_chunk({out.first(claim.size), claim.is_last, file_->name(), parse_turnstile_, chunk.sequence}, chunk);
    return true;
  } catch (const Abandoned&) {
    return false;
  } catch (...) {
    stop_from(chunk.sequence);
    throw;
  }
}

Claim PieceSource::claim_piece(PeekStream& stream, std::span<char> out, Chunk& chunk) {
  // Each chunk copies what is carried, so a slow pipe is waited for when that is much.
  const std::size_t least = subtract_to_zero(carried_, kSmallPiece);
  Claim claim;
  chunk.damage = nullptr;
  try {
    while (!claim.is_last && !claim.fill && claim.size < out.size() && (claim.size <= least || stream.is_ready())) {
      const std::size_t size = claim.size;
      claim = stream.claim(out.subspan(size));
      claim.size += size;
    }
    offset_ += claim.size;
    remaining_ = stream.remaining().value_or(kUnknown);
    size_ = remaining_ == kUnknown ? kUnknown : offset_ + remaining_;
  } catch (...) {
    chunk.damage = std::current_exception();
  }
  chunk.last = claim.is_last || chunk.damage;
  if (chunk.last) ended_ = true;
  return claim;
}

// What comes before damage is kept, so that it does not matter where chunks are cut.
void PieceSource::fill(Claim& claim, Chunk& chunk) {
  std::span<char> unfilled;
  try {
    claim.fill(unfilled);
  } catch (const Error&) {
    claim = {.size = claim.size - unfilled.size()};
    end_with(chunk, std::current_exception());
  }
}

Parsed PieceSource::parse(Parser& parser, const Piece& piece, Chunk& chunk) {
  chunk.layout = parser.layout();
  chunk.own_starts.assign(1, 0);
  chunk.stored.starts.assign(1, 0);
  chunk.name_starts.assign(1, 0);
  chunk.names.clear();
  const Parsed parsed = parser.parse(piece, chunk);
  if (chunk.damage) end_with(chunk, chunk.damage);
  return parsed;
}

void PieceSource::end_with(Chunk& chunk, std::exception_ptr damage) {
  chunk.damage = std::move(damage);
  chunk.last = true;
  stop_from(chunk.sequence + 1);
}

void PieceSource::cancel() {
  stop_from(0);
  file_->cancel();
}

void PieceSource::stop_from(std::uint64_t sequence) {
  ended_ = true;
  parse_turnstile_.close_from(sequence);
  stitch_turnstile_.close_from(sequence);
}

}  // namespace warpmatch::io
