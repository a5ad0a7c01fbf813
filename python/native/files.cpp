// Searching files.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "arguments.hpp"
#include "gil.hpp"
#include "run.hpp"
#include "searching.hpp"

namespace warpmatch::python {
namespace {

// Its path, what the rows call it, and its range.
using GivenFile = std::tuple<nb::bytes, nb::bytes, std::uint64_t, std::optional<std::uint64_t>>;

const char* name_in(const auto& names, auto value) { return names.at(static_cast<std::size_t>(value)).data(); }

FileOptions file_options(nb::handle format, nb::handle field) {
  FileOptions options{.format = enum_argument<InputFormat>(format, "format", kFormatNames)};
  if (!field.is_none()) options.field = string_argument(field, "field");
  return options;
}

File open_file(const nb::bytes& path, const FileOptions& options) {
  return run(false, [&, name = string_of(path)] { return File(name, options); });
}

class FileSearch {
 public:
  FileSearch(const BoundSearcher& searcher, const std::vector<GivenFile>& given, bool is_str)
      : searcher_(searcher), is_str_(is_str), matches_(searcher.options.resources) {
    for (const auto& [path, label, from, to] : given) {
      paths_.push_back(string_of(path));
      labels_.push_back(string_of(label));
      ranges_.push_back({from, to.value_or(ByteRange().to)});
    }
  }

  // With a sink, the rows go to it in batches, and only the last of them are left to take.
  void search(const FileOptions& options, File* first, nb::handle sink) {
    Files files = Files::at({paths_.begin() + (first != nullptr ? 1 : 0), paths_.end()}, options);
    files.first = first;
    files.range_of = [&](std::uint64_t file) { return ranges_[file]; };
    files.opened = [&](const File& file) { note(file); };
    files.finished = [&](const FileResult& result) {
      if (result.error != nullptr) throw Error(*result.error);
      records.push_back(result.records);
      return true;
    };
    constexpr std::size_t kBatchBytes = std::size_t{64} << 20;
    const std::size_t batch =
        std::min<std::size_t>(kBatchBytes, with_defaults(searcher_.options.resources).max_memory / 8);
    searcher_.searcher.find(files, [&](std::span<const Match> matches) {
      for (const Match& match : matches) {
        files_.add(labels_[records.size()]);
        record_names_.add(match.record_name);
        pattern_names_.add(searcher_.searcher.patterns().name(match.hit.pattern));
      }
      const std::size_t more = files_.weight() + record_names_.weight() + pattern_names_.weight();
      matches_.add(matches, more);
      if (!sink.is_none() && matches_.weight() + more >= batch) {
        const WithGil acquired;
        sink(take());
      }
      return true;
    });
  }

  std::pair<nb::object, nb::dict> take() {
    auto rows = matches_.take(is_str_);
    rows.second["file"] = files_.take(true);
    rows.second["record_name"] = record_names_.take(true);
    rows.second["pattern_name"] = pattern_names_.take(true);
    return rows;
  }

  std::vector<std::uint64_t> records;  // Of each file that is finished.
  std::vector<std::string> warnings;
  std::map<std::pair<std::string, std::string>, std::string> kinds;  // The first file of each format and alphabet.

 private:
  void note(const File& file) {
    warnings.insert(warnings.end(), file.warnings().begin(), file.warnings().end());
    if (!file.empty()) {
      kinds.try_emplace({name_in(kFormatNames, file.format()), name_in(kAlphabetNames, file.alphabet())},
                        escape(file.path()));
    }
    if (file.format() != InputFormat::lines || file.empty() || std::exchange(has_met_lines_, true)) return;
    const PatternList& patterns = searcher_.searcher.patterns();
    for (std::size_t at = 0; at < patterns.size(); ++at) {
      if (patterns.text(at).find('\n') == std::string_view::npos) continue;
      return warnings.push_back(escape(file.path()) +
                                " is read as lines, so patterns with a line end cannot match; give format='raw'");
    }
  }

  const BoundSearcher& searcher_;
  const bool is_str_;
  std::vector<std::string> paths_;
  std::vector<std::string> labels_;
  std::vector<ByteRange> ranges_;
  bool has_met_lines_ = false;

  Matches matches_;
  Texts files_;
  Texts record_names_;
  Texts pattern_names_;
};

// `first` is the first of them, if that is open already.
nb::tuple search_files(const BoundSearcher& searcher, const std::vector<GivenFile>& given, const FileOptions& options,
                       File* first, bool is_str, nb::handle sink) {
  FileSearch search(searcher, given, is_str);
  run_without_gil(false, [&] { search.search(options, first, sink); });
  return nb::make_tuple(search.take(), search.records, search.warnings, search.kinds);
}

}  // namespace

void bind_files(nb::module_& module) {
  nb::class_<FileOptions>(module, "FileOptions").def_static("of", file_options, nb::arg().none(), nb::arg().none());
  nb::class_<File>(module, "File")
      .def_static("open", open_file)
      .def_prop_ro("format", [](const File& file) { return name_in(kFormatNames, file.format()); })
      .def_prop_ro("alphabet", [](const File& file) { return name_in(kAlphabetNames, file.alphabet()); })
      .def_prop_ro("is_empty", &File::empty)
      .def_prop_ro("is_divisible", &File::is_divisible);
  module.def("search_files", search_files, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg().none());
}

}  // namespace warpmatch::python
