#include "searching.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arguments.hpp"
#include "code_points.hpp"
#include "run.hpp"

namespace warpmatch::python {
namespace {

SearchOptions search_options(const nb::dict& given) {
  static constexpr std::array<std::string_view, 3> kStrands{"both", "forward", "reverse"};
  static constexpr std::array<std::string_view, 3> kReports{"sites", "ends", "best"};
  const auto bound = [&](int side) {
    return optional_argument<std::int64_t>(given["window"][side], "window", INT64_MIN);
  };
  SearchOptions options{.max_errors = static_cast<unsigned>(integer_argument(given["k"], "k", 0, UINT16_MAX)),
                        .metric = enum_argument<Metric>(given["metric"], "metric", std::span(kMetricNames).first(2)),
                        .alphabet = enum_argument<Alphabet>(given["alphabet"], "alphabet", kAlphabetNames),
                        .ignore_case = nb::cast<bool>(given["ignore_case"]),
                        .strand = enum_argument<Strands>(given["strand"], "strand", kStrands),
                        .report = enum_argument<Report>(given["report"], "report", kReports),
                        .pam = std::string(given["pam"].is_none() ? "" : string_argument(given["pam"], "pam")),
                        .window = {bound(0), bound(1)},
                        .resources = resource_arguments(given["device"], given["threads"], given["max_memory"])};
  options.resources.expected_text =
      optional_argument<std::uint64_t>(given["expected_text"], "expected_text", 1).value_or(0);
  return options;
}

BoundSearcher* compile(const PatternList& patterns, const nb::dict& given) {
  constexpr std::size_t kFewPatterns = 16;
  const SearchOptions options = search_options(given);
  return run(patterns.size() <= kFewPatterns, [&] { return std::make_unique<BoundSearcher>(patterns, options); })
      .release();
}

void check_window(const BoundSearcher& self, const Source& source) {
  const Window& window = self.options.window;
  if ((window.from || window.to) && !run(true, [&] { return are_code_points_bytes(source); }))
    throw Error(ErrorKind::request,
                "a window counts bytes, so a str must be ASCII; encode the text, or slice it yourself");
}

nb::object find_hits(const BoundSearcher& self, const Source& source) {
  check_window(self, source);
  return array_of(run(self.is_brief(source), [&] {
    Hits hits = self.searcher.find_all(source.text());
    count_in_code_points(source, hits, self.options.resources);
    return hits;
  }));
}

std::pair<nb::object, nb::dict> find_matches(const BoundSearcher& self, const Source& source, bool are_patterns_str) {
  check_window(self, source);
  Matches matches(self.options.resources);
  run_without_gil(self.is_brief(source), [&] {
    self.searcher.find(source.text(), [&](std::span<const Match> batch) {
      matches.add(batch);
      return true;
    });
    count_in_code_points(source, matches.hits, self.options.resources);
  });
  return matches.take(source.has_kind ? source.is_str : are_patterns_str);
}

nb::object count_hits(const BoundSearcher& self, const Source& source) {
  check_window(self, source);
  const bool is_brief = self.is_brief(source);
  if (source.is_single) return nb::int_(run(is_brief, [&] { return self.searcher.count(source.text()); }));
  return array_of(run(is_brief, [&] { return self.searcher.count_by_record(source.text()); }));
}

nb::object has_hits(const BoundSearcher& self, const Source& source) {
  check_window(self, source);
  std::vector<std::uint8_t> flags = run(self.is_brief(source), [&] { return self.searcher.contains(source.text()); });
  return source.is_single ? nb::bool_(flags.front() != 0) : array_of(std::move(flags));
}

nb::object count_by_pattern(const BoundSearcher& self, const Source& source) {
  check_window(self, source);
  return array_of(run(self.is_brief(source), [&] { return self.searcher.count_by_pattern(source.text()); }));
}

nb::tuple usage_of(const BoundSearcher& self) {
  const Usage usage = self.searcher.usage();
  nb::dict bytes;
  for (const Usage::Device& device : usage.devices) bytes[device.name.c_str()] = device.bytes;
  return nb::make_tuple(bytes, usage.gpu_decision);
}

}  // namespace

BoundSearcher::BoundSearcher(PatternList patterns, const SearchOptions& given)
    : options(given), searcher(std::move(patterns), given) {
  const PatternList& list = searcher.patterns();
  const std::uint64_t costs = options.max_errors + 1;
  std::uint64_t longest = 0;
  std::uint64_t words = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    longest = std::max<std::uint64_t>(longest, list.text(at).size());
    words += 1 + (list.text(at).size() / 32);
  }
  // Exact hits that end together differ in length, or are duplicates. Others may each need an alignment.
  steps_per_byte += costs == 1 ? std::min<std::uint64_t>(list.size(), longest) + (words / 64) : words * costs * costs;
}

bool BoundSearcher::is_brief(const Source& source) const {
  constexpr std::uint64_t kBriefSteps = std::uint64_t{1} << 24;
  return is_tied_to_thread(source) || source.bytes + source.count <= kBriefSteps / steps_per_byte;
}

void Matches::add(std::span<const Match> matches, std::size_t more_bytes) {
  for (const Match& match : matches) {
    hits.push_back(match.hit);
    texts_.add(match.text);
    cigars_.add(match.cigar);
  }
  constexpr std::size_t kSurelyFits = std::size_t{1} << 24;  // Without the cost of asking the machine.
  const std::size_t needed = 2 * (weight() + more_bytes);
  if (resources_.max_memory == 0 && needed > kSurelyFits) resources_ = with_defaults(resources_);
  if (resources_.max_memory != 0 && needed > resources_.max_memory)
    throw Error(ErrorKind::memory, "keeping all the hits would need more than the limit of " +
                                       std::to_string(resources_.max_memory) + " bytes; raise max_memory");
}

std::pair<nb::object, nb::dict> Matches::take(bool is_str) {
  nb::dict strings;
  strings["match"] = texts_.take(is_str);
  strings["cigar"] = cigars_.take(true);
  return {array_of(std::exchange(hits, {})), strings};
}

void bind_searcher(nb::module_& module) {
  nb::class_<BoundSearcher>(module, "Searcher")
      .def_static("compile", compile, nb::rv_policy::take_ownership)
      .def("find", find_hits)
      .def("find_matches", find_matches)
      .def("count", count_hits)
      .def("contains", has_hits)
      .def("count_by_pattern", count_by_pattern)
      .def("usage", usage_of)
      .def(
          "patterns", [](const BoundSearcher& self) -> auto& { return self.searcher.patterns(); },
          nb::rv_policy::reference_internal)
      .def("explain", [](const BoundSearcher& self) { return self.searcher.explain(); })
      .def("warnings", [](const BoundSearcher& self) { return self.searcher.warnings(); });
}

}  // namespace warpmatch::python
