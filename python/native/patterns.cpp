// Pattern lists, from Python's strings or from a file.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "arguments.hpp"
#include "run.hpp"
#include "searching.hpp"

namespace warpmatch::python {
namespace {

std::vector<std::string_view> strings_of(const Source& source) {
  refuse_nulls(source);
  refuse_surrogates(source);
  std::vector<std::string_view> strings(source.count);
  if (const auto* scattered = std::get_if<Scattered>(&source.value)) {
    if (!strings.empty()) scattered->get(0, strings);
  } else if (const auto* column = std::get_if<Column>(&source.value)) {
    for (std::size_t at = 0; at < strings.size(); ++at) {
      const auto begin = static_cast<std::size_t>(column->offsets[at]);
      const auto end = static_cast<std::size_t>(column->offsets[at + 1]);
      if (begin > end || end > column->bytes.size())
        throw Error(ErrorKind::request, "the patterns' offsets are out of order");
      strings[at] = column->bytes.substr(begin, end - begin);
    }
  } else {
    nb::raise_type_error("patterns must be a list of strings in the host's memory");
  }
  return strings;
}

// `ignoring_case` is in order.
PatternList list_patterns(const Source& texts, const Source* names, const std::vector<std::size_t>& ignoring_case) {
  const std::vector<std::string_view> strings = strings_of(texts);
  const std::vector<std::string_view> labels = names != nullptr ? strings_of(*names) : std::vector<std::string_view>();
  PatternList patterns;
  for (std::size_t at = 0; at < strings.size(); ++at) {
    patterns.add(strings[at], names != nullptr ? labels.at(at) : "",
                 std::ranges::binary_search(ignoring_case, at) ? Case::ignored : Case::as_searched);
  }
  return patterns;
}

nb::tuple read_patterns(const nb::bytes& path, nb::handle format, nb::handle column, bool is_dna) {
  static constexpr std::array<std::string_view, 6> kNames{"auto", "lines", "fasta", "hex", "snort", "table"};
  std::vector<std::string> warnings;
  const PatternFileOptions options{.format = enum_argument<PatternFormat>(format, "format", kNames),
                                   .text_is_sequences = is_dna,
                                   .alphabet = is_dna ? Alphabet::dna : Alphabet::bytes,
                                   .column = std::string(column.is_none() ? "" : string_argument(column, "column")),
                                   .warn = [&](const std::string& warning) { warnings.push_back(warning); }};
  PatternList patterns;
  run_without_gil(false, [&, name = string_of(path)] { patterns.add_file(name, options); });
  if (!patterns.is_binary() && !patterns.is_utf8())
    warnings.push_back(escape(string_of(path)) +
                       " is not UTF-8, so its patterns are bytes; save it as UTF-8 to search text");
  return nb::make_tuple(std::move(patterns), warnings);
}

template <std::string_view (PatternList::*kPart)(std::size_t) const>
nb::tuple column_of(const PatternList& patterns, bool is_str) {
  Texts texts;
  for (std::size_t at = 0; at < patterns.size(); ++at) texts.add((patterns.*kPart)(at));
  return texts.take(is_str);
}

std::vector<std::size_t> those_ignoring_case(const PatternList& patterns) {
  std::vector<std::size_t> indices;
  for (std::size_t at = 0; at < patterns.size(); ++at) {
    if (patterns.ignores_case(at)) indices.push_back(at);
  }
  return indices;
}

}  // namespace

void bind_patterns(nb::module_& module) {
  nb::class_<PatternList>(module, "Patterns")
      .def_static("of", list_patterns, nb::arg(), nb::arg().none(), nb::arg())
      .def_static("read", read_patterns, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg())
      .def("__len__", &PatternList::size)
      .def("texts", column_of<&PatternList::text>)
      .def("names", column_of<&PatternList::name>)
      .def("ignoring_case", those_ignoring_case)
      .def("is_text", [](const PatternList& patterns) { return !patterns.is_binary() && patterns.is_utf8(); });
}

}  // namespace warpmatch::python
