#include "search/output.hpp"

#include <utility>

namespace warpmatch {

bool CountOutput::deliver(Parcel& parcel) {
  count_ += parcel.count;
  return true;
}

void MatchOutput::pack(const Match& match, Parcel& parcel) const {
  parcel.hits.push_back(match.hit);
  parcel.lengths.push_back({static_cast<u32>(match.record_name.size()), static_cast<u32>(match.text.size()),
                            static_cast<u32>(match.cigar.size())});
  for (const std::string_view part : {match.record_name, match.text, match.cigar}) parcel.bytes.append(part);
}

bool MatchOutput::deliver(Parcel& parcel) {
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
