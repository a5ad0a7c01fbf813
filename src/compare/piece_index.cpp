#include "compare/piece_index.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

#include "compare/sample.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch::compare {
namespace {

constexpr u64 kMixer = 0x9E3779B97F4A7C15;

}  // namespace

PieceIndex::PieceIndex(const Comparison& comparison, const Allowance& allowance, Partners partners)
    : codes_(comparison.codes()),
      right_(comparison.right()),
      allowance_(allowance),
      partners_(partners),
      gram_(codes_.planes <= 2 ? 3 : 2) {
  const u32 longest_left = std::ranges::max(comparison.left(), {}, &Segment::size).size;
  std::map<u32, u64> counts;
  for (const Segment& text : right_) ++counts[text.size];
  counts.erase(0);
  for (const auto& [size, count] : counts) {
    const auto partners_sizes = std::views::iota(size, std::max(size, longest_left) + 1);
    const u32 longest = *(std::ranges::partition_point(
                              partners_sizes, [&, own = size](u32 other) { return allowance.admits(own, other); }) -
                          1);
    const u32 most = std::min(allowance.of(size, longest), ratio_length(codes_.is_indel(), size, longest));
    classes_.push_back({size, most + 1});
    pieces_ += count * (most + 1);
  }
}

std::unique_ptr<PieceIndex> PieceIndex::if_faster(Comparison& comparison, const Allowance& allowance, Partners partners,
                                                  double core_seconds) {
  const std::span<const Segment> left = comparison.left();
  if (core_seconds < static_cast<double>(left.size() + comparison.right().size()) * tuning::kPiece) return nullptr;
  auto index = std::make_unique<PieceIndex>(comparison, allowance, partners);
  const Sample sample(left);
  const double weight = sample.weight;
  // One thread builds it.
  double seconds = static_cast<double>(index->pieces_) * tuning::kPiece * comparison.threads;
  for (const Segment& text : sample.strings) seconds += weight * index->seconds_to_look_up(text);
  constexpr u64 kBytesPerPiece = 2 * (sizeof(cpu::Signature) + (3 * sizeof(u32)));  // Leaves half for the rest.
  if (2 * seconds > core_seconds || index->pieces_ > kNoLimit ||
      !comparison.budget.allows(index->pieces_ * kBytesPerPiece))
    return nullptr;

  index->build();
  Scratch scratch;
  std::vector<Pair> pairs;
  for (const Segment& text : sample.strings) {
    pairs.clear();
    seconds += weight * static_cast<double>(index->add_candidates(text, scratch, pairs)) * tuning::kCandidate;
    seconds += weight * static_cast<double>(pairs.size()) *
               (tuning::kSurvivor + (tuning::kSurvivorOnOneThread * comparison.threads) +
                (text.size * tuning::kSurvivorSymbol));
    if (seconds >= core_seconds) return nullptr;
  }
  comparison.explain(
      formatted("filter: an index of {} pieces, expected to take a core {:.2g} s", index->pieces_, seconds));
  return index;
}

const PieceIndex::Class& PieceIndex::class_of(u32 size) const {
  return *std::ranges::lower_bound(classes_, size, {}, &Class::size);
}

double PieceIndex::seconds_to_look_up(const Segment& left) const {
  double seconds = 0;
  for (const Class& sizes : allowance_.among<Class>(classes_, left.size)) {
    const double most = std::min(allowance_.of(left.size, sizes.size), sizes.pieces - 1);
    const double gap = gap_between(left.size, sizes.size);
    const double lookups = codes_.metric == Metric::hamming ? most + 1 : (((most * most) - (gap * gap)) / 2) + most + 1;
    seconds +=
        lookups * tuning::kPiece * (1 + (static_cast<double>(sizes.size) / sizes.pieces / tuning::kSymbolsPerLookup));
  }
  return seconds;
}

u32 PieceIndex::bucket_of(const Class& sizes, u32 piece, const Segment& text) const {
  const u8* bytes = codes_.of(text);
  u64 hash = ((u64{sizes.size} << 32) + piece) * kMixer;
  for (u64 rest = u64{text.size} << codes_.shift(); rest > 0; bytes += kWordBytes) {
    const auto taken = static_cast<u32>(std::min<u64>(rest, kWordBytes));
    hash = (std::rotl(hash, 29) ^ (load_word(bytes) & up_to_bytes(taken))) * kMixer;
    rest -= taken;
  }
  return static_cast<u32>(hash >> bucket_shift_);
}

cpu::Signature PieceIndex::signature_of(const Segment& text) const {
  constexpr u32 kSymbolBits = 21;
  cpu::Signature signature{0, 0, text.index};
  u64 gram = 0;
  for (u32 at = 0; at < text.size; ++at) {
    const u32 symbol = codes_.at(text.begin + at);
    gram = gram_ == 3 ? ((gram << 2) | symbol) & 63
                      : ((gram << kSymbolBits) | symbol) & ((u64{1} << (2 * kSymbolBits)) - 1);
    signature.letters |= 1U << (symbol % 32);
    if (at + 1 >= gram_) signature.grams |= u64{1} << (gram_ == 3 ? gram : (gram * kMixer) >> 58);
  }
  return signature;
}

void PieceIndex::build() {
  const auto bits = static_cast<unsigned>(std::bit_width(pieces_ | 1));
  bucket_shift_ = 64 - bits;
  starts_.assign((std::size_t{1} << bits) + 2, 0);
  std::vector<u32> buckets;
  buckets.reserve(pieces_);
  for (const Segment& text : right_) {
    if (text.size == 0) continue;
    const Class& sizes = class_of(text.size);
    for (u32 piece = 0, end = 0; piece < sizes.pieces; ++piece) {
      const u32 start = std::exchange(end, sizes.start_of(piece + 1));
      buckets.push_back(bucket_of(sizes, piece, {text.begin + start, end - start, 0}));
    }
  }
  for (const u32 bucket : buckets) ++starts_[bucket + std::size_t{2}];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(pieces_);
  const u32* bucket = buckets.data();
  for (const Segment& text : right_) {
    if (text.size == 0) continue;
    const cpu::Signature signature = signature_of(text);
    for (u32 piece = class_of(text.size).pieces; piece > 0; --piece)
      entries_[starts_[*bucket++ + std::size_t{1}]++] = signature;
  }
}

void PieceIndex::list_lookups(const Segment& left, std::vector<cpu::Lookup>& lookups) const {
  const i64 has_gaps = codes_.metric == Metric::hamming ? 0 : 1;
  for (const Class& sizes : allowance_.among<Class>(classes_, left.size)) {
    const u32 most = std::min(allowance_.of(left.size, sizes.size), sizes.pieces - 1);
    const i64 longer_by = i64{left.size} - sizes.size;
    for (u32 piece = 0, end = 0; piece <= most; ++piece) {
      const i64 start = std::exchange(end, sizes.start_of(piece + 1));
      const i64 before = has_gaps * piece;
      const i64 after = has_gaps * (most - piece);
      const i64 last = std::min({before, longer_by + after, i64{left.size} - end});
      for (i64 shift = std::max({-before, longer_by - after, -start}); shift <= last; ++shift) {
        const u32 bucket =
            bucket_of(sizes, piece, {left.begin + static_cast<u64>(start + shift), end - static_cast<u32>(start), 0});
        __builtin_prefetch(&starts_[bucket]);
        lookups.push_back({{bucket, bucket + 1}, most});
      }
    }
  }
}

// In passes, so that the misses of the cache overlap.
std::size_t PieceIndex::add_candidates(const Segment& left, Scratch& scratch, std::vector<Pair>& pairs) const {
  if (left.size == 0) return 0;
  auto& [lookups, indices] = scratch;
  lookups.clear();
  indices.clear();
  list_lookups(left, lookups);
  std::size_t entries = 0;
  for (auto& [range, limit] : lookups) {
    range = {starts_[range.from], starts_[range.to]};
    if (range.to > range.from) __builtin_prefetch(&entries_[range.to - 1]);
    entries += range.to - range.from;
  }
  cpu::sift_signatures(entries_.data(), lookups, signature_of(left), partners_ == Partners::later ? left.index + 1 : 0,
                       gram_, indices);
  for (const u32 index : indices) __builtin_prefetch(&right_[index]);
  std::ranges::sort(indices);
  indices.erase(std::ranges::unique(indices).begin(), indices.end());
  for (const u32 index : indices) {
    const Segment& right = right_[index];
    if (are_partners(partners_, left.index, index) && allowance_.admits(left.size, right.size))
      pairs.push_back({left, right, allowance_.of(left.size, right.size)});
  }
  return partners_ == Partners::later ? entries / 2 : entries;
}

}  // namespace warpmatch::compare
