// Where hits go. Workers pack them into parcels in parallel, and the parcels are delivered one at a time, in order.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "io/rows.hpp"
#include "search/readings.hpp"
#include "search/resolver.hpp"

namespace warpmatch {

struct Parcel {
  struct Lengths {
    u32 record_name;
    u32 text;
    u32 cigar;
  };

  // Hits that are the best of one part of their record.
  struct Contender {
    std::uint64_t record;
    u32 cost;
  };
  struct Tallied {
    std::uint64_t record;
    std::uint64_t hits;
  };
  struct Seen {
    std::uint64_t number;
    std::uint64_t length;  // So far.
    std::string name;
  };
  // A record that grep may print, depending on those before and after it. It has `size` of the bytes, and if it is
  // selected, then `context_size` for when it is only context after all.
  struct Printable {
    std::uint64_t begin;  // In the file.
    std::uint64_t end;
    std::size_t size;
    std::size_t context_size;
    bool is_selected;
  };

  std::shared_ptr<Reading> reading;
  bool ends_text = false;

  u64 count = 0;                 // Of hits, which a count has nothing else of.
  std::vector<u32> cells;        // Under Detail::costs: each hit's place in the table of counts.
  std::vector<Tallied> tallies;  // Under Detail::records.
  std::vector<Hit> hits;
  std::vector<Lengths> lengths;
  Buffer bytes;
  std::optional<Contender> contender;
  std::vector<Printable> printables;
  bool is_binary = false;

  std::vector<Seen> records;         // If they are observed.
  std::uint64_t records_so_far = 0;  // In its file.
  std::size_t input_bytes = 0;       // That this parcel completes,
  double share_of_text = 0;          // and as a share; 0 if the text's size is unknown.
  std::exception_ptr error;          // Ends the text, after what the parcel holds.

  void clear();
  // Adds the other's hits.
  void append(const Parcel& other);
  [[nodiscard]] std::size_t weight() const {
    return std::span(cells).size_bytes() + std::span(tallies).size_bytes() + std::span(hits).size_bytes() +
           std::span(lengths).size_bytes() + bytes.size() + std::span(records).size_bytes() +
           std::span(printables).size_bytes();
  }
};

class Output {
 public:
  virtual ~Output() = default;
  [[nodiscard]] virtual Detail detail() const = 0;
  // For Detail::names and above. The rest goes straight into the parcel.
  virtual void pack(const Match& /*match*/, const Reading& /*reading*/, Parcel& /*parcel*/) const {}
  // Does what `take` has left for later. Each worker calls it after handing in a parcel.
  virtual void help() {}

  // False stops the search. It may set `ends_text`, and lower the count to that of the hits that it has used.
  bool take(Parcel& parcel) {
    const bool wants_more = deliver(parcel);
    count_of_text_ += parcel.count;
    return wants_more;
  }
  // After a text's last parcel. It completes the result, whose `error` is set; false stops the search.
  virtual bool end_text(FileResult& result) {
    result.count = std::exchange(count_of_text_, 0);
    count_ += result.error == nullptr ? result.count : 0;
    return true;
  }
  // In the texts that were read to their end.
  [[nodiscard]] u64 count() const { return count_; }

 private:
  virtual bool deliver(Parcel& parcel) = 0;

  u64 count_of_text_ = 0;
  u64 count_ = 0;
};

class CountOutput final : public Output {
 public:
  [[nodiscard]] Detail detail() const override { return Detail::count; }
  bool deliver(Parcel& /*parcel*/) override { return true; }
};

class TableOutput final : public Output {
 public:
  // With `may_drop_texts`, a text's counts are kept apart until its end.
  TableOutput(const Plan& plan, std::size_t patterns, bool may_drop_texts);
  [[nodiscard]] Detail detail() const override { return Detail::costs; }
  bool deliver(Parcel& parcel) override;
  bool end_text(FileResult& result) override;
  std::vector<std::uint64_t> take_counts() { return std::move(counts_); }

 private:
  std::vector<std::uint64_t> counts_;
  std::vector<std::uint64_t> of_text_;
  std::vector<u32> touched_;  // The cells of `of_text_` that are not 0.
};

class MatchOutput final : public Output {
 public:
  using Sink = std::function<bool(std::span<const Match>)>;
  explicit MatchOutput(const Sink& sink) : sink_(sink) {}
  [[nodiscard]] Detail detail() const override { return Detail::alignments; }
  void pack(const Match& match, const Reading& reading, Parcel& parcel) const override;
  bool deliver(Parcel& parcel) override;

 private:
  const Sink& sink_;
  std::vector<Match> matches_;
};

class RowOutput final : public Output {
 public:
  using Sink = std::function<bool(std::string_view)>;
  RowOutput(RowFormat format, const PatternList& patterns, const SearchOptions& options, const Sink& sink)
      : detail_(format == RowFormat::bed ? Detail::names : Detail::alignments),
        writer_(format, patterns, options),
        sink_(sink) {}
  [[nodiscard]] Detail detail() const override { return detail_; }
  void pack(const Match& match, const Reading& reading, Parcel& parcel) const override {
    writer_.write(match, reading.path, reading.escaped_path, parcel.bytes);
  }
  bool deliver(Parcel& parcel) override { return parcel.bytes.size() == 0 || sink_(parcel.bytes.view()); }

 private:
  Detail detail_;
  io::RowWriter writer_;
  const Sink& sink_;
};

}  // namespace warpmatch
