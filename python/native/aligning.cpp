#include "aligning.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "arguments.hpp"
#include "columns.hpp"
#include "run.hpp"
#include "source.hpp"

namespace warpmatch::python {
namespace {

AlignOptions align_options(const nb::dict& keywords) {
  static constexpr std::array<std::string_view, 3> kModes{"local", "global", "semi-global"};
  static constexpr std::array<std::string_view, 3> kMolecules{"auto", "protein", "dna"};
  const auto score = [&](const char* keyword) { return optional_argument<int>(keywords[keyword], keyword, INT_MIN); };
  AlignOptions options{
      .mode = enum_argument<AlignMode>(keywords["mode"], "mode", kModes),
      .alphabet = enum_argument<Molecule>(keywords["alphabet"], "alphabet", kMolecules),
      .match = score("match"),
      .mismatch = score("mismatch"),
      .gap_open = score("gap_open"),
      .gap_extend = score("gap_extend"),
      .top = optional_argument<std::uint32_t>(keywords["top"], "top", 1).value_or(UINT32_MAX),
      .resources = resource_arguments(keywords["device"], keywords["threads"], keywords["max_memory"])};
  const nb::object matrix = keywords["matrix"];
  if (nb::isinstance<nb::bytes>(matrix)) {
    options.matrix = run(false, [path = string_of(nb::borrow<nb::bytes>(matrix))] { return load_matrix(path); });
  } else if (!matrix.is_none()) {
    options.matrix = {string_of(nb::cast<nb::bytes>(matrix[0])), nb::cast<std::vector<int>>(matrix[1])};
  }
  return options;
}

Strings sequences_in(const Source& source) {
  refuse_surrogates(source);
  refuse_nulls(source);
  return list_in(source);
}

// Returns what `call` does, and the warnings.
nb::tuple with_warnings(AlignOptions& options, const std::function<nb::object()>& call) {
  std::vector<std::string> warnings;
  options.warn = [&](const std::string& warning) { warnings.push_back(warning); };
  const nb::object result = call();
  return nb::make_tuple(result, warnings);
}

// Seven numbers for each, the CIGARs and the targets' names.
nb::object columns_of(const std::vector<Alignment>& alignments) {
  std::vector<std::int64_t> numbers;
  Texts cigars;
  Texts names;
  for (const Alignment& each : alignments) {
    numbers.insert(numbers.end(), {static_cast<std::int64_t>(each.query), static_cast<std::int64_t>(each.target),
                                   each.score, each.query_start, each.query_end, each.target_start, each.target_end});
    cigars.add(each.cigar);
    names.add(each.target_name);
  }
  return nb::make_tuple(array_of(std::move(numbers)), cigars.take(true), names.take(true));
}

// convert(compute(queries, targets, options))
template <auto kCompute, auto kConvert>
nb::tuple of_lists(const Source& queries, const Source& targets, const nb::dict& keywords) {
  AlignOptions options = align_options(keywords);
  const Strings ones = sequences_in(queries);
  const Strings others = sequences_in(targets);
  return with_warnings(options, [&] {
    return kConvert(run(are_brief(queries, targets), [&] { return kCompute(ones, others, options); }));
  });
}

nb::tuple of_file(const Source& queries, const nb::bytes& path, const FileOptions& file, const nb::dict& keywords) {
  AlignOptions options = align_options(keywords);
  const Strings ones = sequences_in(queries);
  const std::string name = string_of(path);
  const nb::object column = keywords["column"];
  const RecordFileOptions records{file, std::string(column.is_none() ? "" : string_argument(column, "column"))};
  return with_warnings(options, [&] {
    return columns_of(run(is_tied_to_thread(queries), [&] { return align_file(ones, name, options, records); }));
  });
}

}  // namespace

void bind_aligning(nb::module_& module) {
  module.def("align", of_lists<align, columns_of>);
  module.def("alignment_scores", of_lists<alignment_scores, array_of<std::vector<std::int64_t>>>);
  module.def("align_file", of_file);
}

}  // namespace warpmatch::python
