// One call's strings, as codes, and the comparers of its devices.
#pragma once

#include <functional>
#include <memory>

#include "compare/coding.hpp"
#include "compare/crew.hpp"

namespace warpmatch::compare {

enum class Engine : std::uint8_t { automatic, diagonals, band, table, dense, pairs, pieces };

class Comparison : public Crew {
 public:
  // Without `right`, the left list is both.
  Comparison(const Strings& left, const Strings* right, const CompareOptions& given, MatrixMemory matrix = {});

  [[nodiscard]] const Codes& codes() const { return coded_.codes; }
  [[nodiscard]] std::span<const Segment> left() const { return coded_.lists[0]; }
  [[nodiscard]] std::span<const Segment> right() const { return coded_.lists[is_self_ ? 0 : 1]; }
  [[nodiscard]] u32 limit() const { return std::min(options.max_errors.value_or(kNoLimit), kNoLimit); }

  // `work` may be called twice. `symbols` is for the summary.
  void run(bool on_gpu, u64 symbols, const std::function<void(Comparer&)>& work, unsigned slot = 0);
  void copy_to_gpu(void* target, std::span<const u32> costs) const;
  void report_progress(u64 done) const;

  const CompareOptions& options;
  const Engine engine;

 private:
  const bool is_self_;
  CodedLists coded_;
  std::unique_ptr<Comparer> on_cpu_;
  std::vector<std::unique_ptr<Comparer>> on_gpus_;  // Each is made when it is needed.
};

// Refuses options that are out of range.
Engine checked_engine(const CompareOptions& options);
// Refuses strings of unequal sizes.
void check_hamming(const Segment& left, const Segment& right);

}  // namespace warpmatch::compare
