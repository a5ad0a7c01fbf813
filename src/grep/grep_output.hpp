// What grep can decide only in order: which context is printed, where groups are parted, and when a file has had
// enough.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "grep/rules.hpp"
#include "search/output.hpp"

namespace warpmatch::grep {

class GrepOutput final : public Output {
 public:
  using Sink = std::function<bool(std::string_view)>;

  GrepOutput(const Rules& rules, const MemoryBudget& budget, const Sink& sink)
      : rules_(rules), budget_(budget), sink_(sink) {}

  [[nodiscard]] Detail detail() const override { return rules_.needs_matches ? Detail::positions : Detail::count; }
  bool end_text(FileResult& result) override;

 private:
  struct Held {
    Parcel::Printable record;
    std::string bytes;
  };
  // Of the current file.
  struct Progress {
    std::uint64_t selected = 0;
    std::uint64_t selected_end = 0;
    std::uint64_t context_due = 0;
    std::optional<std::uint64_t> printed_end;
    bool is_binary = false;
    std::deque<Held> held;  // The last records, which have not been printed.
    std::size_t held_bytes = 0;
  };

  bool deliver(Parcel& parcel) override;
  void tally(Parcel& parcel);
  void pick(Parcel& parcel);
  void hold(const Parcel::Printable& record, std::string_view bytes);
  void emit(const Parcel::Printable& record, std::string_view bytes);
  [[nodiscard]] bool has_enough() const { return file_.selected == rules_.most && file_.context_due == 0; }

  const Rules& rules_;
  const MemoryBudget& budget_;
  const Sink& sink_;
  Progress file_;
  bool has_had_group_ = false;
  Buffer picked_;
};

}  // namespace warpmatch::grep
