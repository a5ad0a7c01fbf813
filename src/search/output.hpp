// Where hits go. Workers pack them into parcels in parallel, and the parcels are delivered one at a time, in order.
#pragma once

#include <exception>
#include <functional>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "io/rows.hpp"
#include "search/resolver.hpp"

namespace warpmatch {

struct Parcel {
  struct Lengths {
    u32 record_name;
    u32 text;
    u32 cigar;
  };

  u64 count = 0;  // Under Detail::count.
  std::vector<Hit> hits;
  std::vector<Lengths> lengths;
  Buffer bytes;
  double share_of_text = 0;  // That this parcel completes; 0 if the text's size is unknown.
  std::exception_ptr error;  // Ends the search, after what the parcel holds.

  void clear() {
    count = 0;
    hits.clear();
    lengths.clear();
    bytes.clear();
    share_of_text = 0;
    error = nullptr;
  }
  [[nodiscard]] std::size_t weight() const {
    return std::span(hits).size_bytes() + std::span(lengths).size_bytes() + bytes.size();
  }
};

class Output {
 public:
  virtual ~Output() = default;
  [[nodiscard]] virtual Detail detail() const = 0;
  // For Detail::names and above. A count, or bare hits, go straight into the parcel.
  virtual void pack(const Match& /*match*/, Parcel& /*parcel*/) const {}
  // False stops the search.
  virtual bool deliver(Parcel& parcel) = 0;
  // Does what `deliver` has left for later. Each worker calls it after handing in a parcel.
  virtual void help() {}
};

class CountOutput final : public Output {
 public:
  [[nodiscard]] Detail detail() const override { return Detail::count; }
  bool deliver(Parcel& parcel) override;
  [[nodiscard]] u64 count() const { return count_; }

 private:
  u64 count_ = 0;
};

class MatchOutput final : public Output {
 public:
  using Sink = std::function<bool(std::span<const Match>)>;
  explicit MatchOutput(const Sink& sink) : sink_(sink) {}
  [[nodiscard]] Detail detail() const override { return Detail::alignments; }
  void pack(const Match& match, Parcel& parcel) const override;
  bool deliver(Parcel& parcel) override;

 private:
  const Sink& sink_;
  std::vector<Match> matches_;
};

class RowOutput final : public Output {
 public:
  using Sink = std::function<bool(std::string_view)>;
  RowOutput(RowFormat format, std::string_view path, const PatternList& patterns, const Sink& sink)
      : detail_(format == RowFormat::bed ? Detail::names : Detail::alignments),
        writer_(format, path, patterns),
        sink_(sink) {}
  [[nodiscard]] Detail detail() const override { return detail_; }
  void pack(const Match& match, Parcel& parcel) const override { writer_.write(match, parcel.bytes); }
  bool deliver(Parcel& parcel) override { return parcel.bytes.size() == 0 || sink_(parcel.bytes.view()); }

 private:
  Detail detail_;
  io::RowWriter writer_;
  const Sink& sink_;
};

}  // namespace warpmatch
