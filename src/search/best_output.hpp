// Report::best for records that several parts share. Each part offers its best as a contender, and the cheapest so far
// are held until their record ends.
#pragma once

#include "search/output.hpp"

namespace warpmatch {

class BestOutput final : public Output {
 public:
  BestOutput(Output& output, const MemoryBudget& budget) : output_(output), budget_(budget) {}

  [[nodiscard]] Detail detail() const override { return output_.detail(); }
  void pack(const Match& match, const Reading& reading, Parcel& parcel) const override {
    output_.pack(match, reading, parcel);
  }
  void help() override { output_.help(); }

  bool deliver(Parcel& parcel) override {
    if (parcel.count == 0) return output_.take(parcel);
    if (!parcel.contender) return release() && output_.take(parcel);
    const auto [record, cost] = *parcel.contender;
    if (record != best_.record && !release()) return false;
    if (record == best_.record && cost > best_.cost) return true;
    if (cost < best_.cost) held_.clear();
    best_ = {record, cost};
    if (cost == 0) return output_.take(parcel);
    budget_.require(2 * (held_.weight() + parcel.weight()), "holding a record's best hits until its end");
    held_.append(parcel);
    return true;
  }

  // A record that damage has cut short has no best.
  bool end_text(FileResult& result) override {
    if (result.error != nullptr) held_.clear();
    best_ = kNoRecord;
    return release() && output_.end_text(result);
  }

 private:
  static constexpr Parcel::Contender kNoRecord{~std::uint64_t{0}, 0};

  bool release() {
    const bool wants_more = held_.count == 0 || output_.take(held_);
    held_.clear();
    return wants_more;
  }

  Output& output_;
  const MemoryBudget& budget_;
  Parcel::Contender best_ = kNoRecord;
  Parcel held_;
};

}  // namespace warpmatch
