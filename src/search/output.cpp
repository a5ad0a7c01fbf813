#include "search/output.hpp"

#include <utility>

namespace warpmatch {

void Parcel::clear() {
  reading.reset();
  ends_text = false;
  count = 0;
  cells.clear();
  tallies.clear();
  hits.clear();
  lengths.clear();
  bytes.clear();
  contender.reset();
  printables.clear();
  is_binary = false;
  records.clear();
  records_so_far = 0;
  input_bytes = 0;
  share_of_text = 0;
  error = nullptr;
}

void Parcel::append(const Parcel& other) {
  count += other.count;
  cells.insert(cells.end(), other.cells.begin(), other.cells.end());
  tallies.insert(tallies.end(), other.tallies.begin(), other.tallies.end());
  hits.insert(hits.end(), other.hits.begin(), other.hits.end());
  lengths.insert(lengths.end(), other.lengths.begin(), other.lengths.end());
  bytes.append(other.bytes.view());
}

// Every pattern is longer than k, so there are no more cells than the patterns have bytes.
TableOutput::TableOutput(const Plan& plan, std::size_t patterns, bool may_drop_texts) {
  const std::size_t cells = patterns * (plan.options.max_errors + 1);
  plan.budget.require(plan.bytes + (cells * sizeof(std::uint64_t) * (may_drop_texts ? 2 : 1)), "the table of counts");
  counts_.resize(cells);
  if (may_drop_texts) of_text_.resize(cells);
}

bool TableOutput::deliver(Parcel& parcel) {
  for (const u32 cell : parcel.cells) {
    if (of_text_.empty()) {
      ++counts_[cell];
    } else if (of_text_[cell]++ == 0) {
      touched_.push_back(cell);
    }
  }
  return true;
}

bool TableOutput::end_text(FileResult& result) {
  for (const u32 cell : touched_) counts_[cell] += std::exchange(of_text_[cell], 0) * (result.error == nullptr ? 1 : 0);
  touched_.clear();
  return Output::end_text(result);
}

void MatchOutput::pack(const Match& match, const Reading& /*reading*/, Parcel& parcel) const {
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
