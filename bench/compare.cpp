// Times distances.
//
//   warpmatch_bench compare pairs|matrix LEFT RIGHT CONTENDER...
//
// A contender is cpu, host (a GPU fed from pageable memory), resident (a matrix, with the strings and the result in GPU
// memory), edlib or wfa2. Its settings are engine=NAME, threads=N, cigar, once, and for wfa2 ultralow.
#include <edlib.h>
#include <fmt/core.h>

#include <algorithm>
#include <bindings/cpp/WFAligner.hpp>

#include "base/machine.hpp"
#include "contender.hpp"
#include "warpmatch/warpmatch.hpp"

namespace warpmatch::bench {
namespace {

using Costs = std::vector<std::uint32_t>;

struct Race {
  bool is_matrix;
  RecordList left;
  RecordList right;
};

std::uint32_t by_edlib(std::string_view left, std::string_view right, bool aligns) {
  const EdlibAlignResult result =
      edlibAlign(left.data(), static_cast<int>(left.size()), right.data(), static_cast<int>(right.size()),
                 edlibNewAlignConfig(-1, EDLIB_MODE_NW, aligns ? EDLIB_TASK_PATH : EDLIB_TASK_DISTANCE, nullptr, 0));
  edlibFreeAlignResult(result);
  return static_cast<std::uint32_t>(result.editDistance);
}

// In ultralow memory it meets in the middle, which halves its work.
double time_peer(const Race& race, const std::string& name, Costs& costs) {
  const bool aligns = !setting(name, "cigar").empty();
  const bool meets = !setting(name, "ultralow").empty();
  wfa::WFAlignerEdit aligner(aligns ? wfa::WFAligner::Alignment : wfa::WFAligner::Score,
                             meets ? wfa::WFAligner::MemoryUltralow : wfa::WFAligner::MemoryHigh);
  aligner.setHeuristicNone();
  const auto by_wfa = [&](std::string_view left, std::string_view right) {
    aligner.alignEnd2End(left.data(), static_cast<int>(left.size()), right.data(), static_cast<int>(right.size()));
    return static_cast<std::uint32_t>(std::abs(aligner.getAlignmentScore()));
  };
  return median_seconds(name, [&] {
    for (std::size_t at = 0; at < costs.size(); ++at) {
      costs[at] = name.starts_with("edlib") ? by_edlib(race.left.text(at), race.right.text(at), aligns)
                                            : by_wfa(race.left.text(at), race.right.text(at));
    }
    return now();
  });
}

double time_resident(const Race& race, const std::string& name, const CompareOptions& options, Costs& costs) {
  std::vector<std::shared_ptr<gpu::Memory>> held;
  const auto resident = [&](auto values) {
    return held.emplace_back(upload(std::as_bytes(std::span(values))))->data();
  };
  const auto strings = [&](const RecordList& list) {
    const auto [bytes, offsets] = list.column();
    return DeviceText{resident(bytes), bytes.size(), reinterpret_cast<const std::int64_t*>(resident(offsets)),
                      list.size()};
  };
  const DeviceText left = strings(race.left);
  const DeviceText right = strings(race.right);
  gpu::Device& device = gpu::Runtime::instance().device(0);
  gpu::Memory matrix(device.context(), gpu::Memory::Place::device);
  const MatrixMemory out{reinterpret_cast<std::uint32_t*>(matrix.reserve(costs.size() * sizeof costs[0])), costs.size(),
                         true};
  const double seconds = median_seconds(name, [&] { return distance_matrix(left, right, out, options), now(); });
  device.read(costs.data(), out.costs, costs.size() * sizeof costs[0]);
  return seconds;
}

double time_ours(const Race& race, const std::string& name, Costs& costs) {
  CompareOptions options{
      .resources = {.device = name.starts_with("cpu") ? "cpu" : "cuda", .threads = threads_of(name)}};
  if (const std::string engine = setting(name, "engine"); !engine.empty()) options.overrides.engine = engine;
  if (name.starts_with("resident")) return time_resident(race, name, options, costs);
  const Column left = race.left.column();
  const Column right = race.right.column();
  return median_seconds(name, [&] {
    if (race.is_matrix) {
      distance_matrix(left, right, {costs.data(), costs.size()}, options);
    } else if (setting(name, "cigar").empty()) {
      costs = distances(left, right, options);
    } else {
      std::ranges::transform(edit_scripts(left, right, options), costs.begin(), &EditScript::cost);
    }
    return now();
  });
}

}  // namespace

void time_comparisons(std::span<const std::string> arguments) {
  constexpr std::size_t kFixedArguments = 4;
  if (arguments.size() <= kFixedArguments) throw std::runtime_error("this program is run by bench/run.py");
  const Race race{arguments[1] == "matrix", RecordList(arguments[2]), RecordList(arguments[3])};
  Costs costs(race.left.size() * (race.is_matrix ? race.right.size() : 1));
  for (const std::string& name : arguments.subspan(kFixedArguments)) {
    std::ranges::fill(costs, 0);
    const bool is_peer = name.starts_with("edlib") || name.starts_with("wfa2");
    const double seconds = is_peer ? time_peer(race, name, costs) : time_ours(race, name, costs);
    std::uint64_t sum = 0;
    std::uint64_t by_place = 0;
    for (std::size_t at = 0; at < costs.size(); ++at) {
      sum += costs[at];
      by_place += costs[at] * at;
    }
    print_timing(name, seconds, fmt::format(R"("count": {}, "places": {})", sum, by_place));
  }
}

}  // namespace warpmatch::bench
