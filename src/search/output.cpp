#include "search/output.hpp"

#include <algorithm>

namespace warpmatch {

bool CountOutput::deliver(const Parcel& parcel) {
  count_ += parcel.count;
  return true;
}

bool HitOutput::deliver(const Parcel& parcel) {
  share_done_ += parcel.share_of_text;
  if (const std::size_t needed = hits_.size() + parcel.hits.size(); needed > hits_.capacity()) grow(needed);
  hits_.insert(hits_.end(), parcel.hits.begin(), parcel.hits.end());
  return true;
}

// Moving the hits is serial, so this aims at the final size. Pages that stay unused are never touched.
void HitOutput::grow(std::size_t needed) {
  constexpr double kMargin = 1.25;
  constexpr double kBoldestGuess = 64;
  budget_.require(needed * sizeof(Hit), "keeping all the hits");
  const double factor = share_done_ > 0 ? std::clamp(kMargin / share_done_, kMargin, kBoldestGuess) : 2;
  auto capacity = static_cast<std::size_t>(static_cast<double>(needed) * factor);
  if (!budget_.allows(capacity * sizeof(Hit))) capacity = budget_.limit() / sizeof(Hit);
  hits_.reserve(capacity);
  prefer_huge_pages(hits_.data(), capacity * sizeof(Hit));
}

void MatchOutput::pack(const Match& match, Parcel& parcel) const {
  parcel.hits.push_back(match.hit);
  parcel.lengths.push_back({static_cast<u32>(match.record_name.size()), static_cast<u32>(match.text.size()),
                            static_cast<u32>(match.cigar.size())});
  for (const std::string_view part : {match.record_name, match.text, match.cigar}) parcel.bytes.append(part);
}

bool MatchOutput::deliver(const Parcel& parcel) {
  std::string_view rest = parcel.bytes.view();
  const auto take = [&](u32 length) { return std::exchange(rest, rest.substr(length)).substr(0, length); };
  matches_.clear();
  for (std::size_t i = 0; i < parcel.hits.size(); ++i) {
    const Parcel::Lengths lengths = parcel.lengths[i];
    matches_.push_back({parcel.hits[i], take(lengths.record_name), take(lengths.text), take(lengths.cigar)});
  }
  return matches_.empty() || sink_(matches_);
}

}  // namespace warpmatch
