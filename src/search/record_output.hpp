// A number for each record: of its hits, or in a byte whether it has any.
#pragma once

#include "search/output.hpp"

namespace warpmatch {

template <class Number>
class RecordOutput final : public Output {
 public:
  // A file's records are not known before its end.
  RecordOutput(std::optional<std::uint64_t> records, const MemoryBudget& budget)
      : budget_(budget), stops_at_first_(kIsFlag && records == 1U) {
    make_room(records.value_or(0));
  }

  [[nodiscard]] Detail detail() const override { return Detail::records; }

  bool deliver(Parcel& parcel) override {
    if (parcel.tallies.empty()) return true;
    make_room(parcel.tallies.back().record + 1);
    Number* const numbers = numbers_.data();
    for (const auto [record, hits] : parcel.tallies)
      numbers[record] = kIsFlag ? 1 : static_cast<Number>(numbers[record] + hits);
    return !stops_at_first_;
  }

  bool end_text(FileResult& result) override {
    make_room(result.records);
    return Output::end_text(result);
  }

  std::vector<Number> take_numbers() { return std::move(numbers_); }

 private:
  static constexpr bool kIsFlag = sizeof(Number) == 1;

  void make_room(std::uint64_t records) {
    if (records <= numbers_.size()) return;
    budget_.require(std::min(records, UINT64_MAX / sizeof(Number)) * sizeof(Number), "a number for each record");
    numbers_.resize(records);
  }

  const MemoryBudget& budget_;
  const bool stops_at_first_;
  std::vector<Number> numbers_;
};

}  // namespace warpmatch
