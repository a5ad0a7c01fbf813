#include "compare.hpp"

#include <algorithm>
#include <array>

#include "pair_rows.hpp"
#include "preparation.hpp"
#include "progress.hpp"

namespace warpmatch::cli {
namespace {

// The files of a request, and the options that they settle.
class Job {
 public:
  Job(const CompareRequest& request, bool has_files) : request_(request) {
    const SearchOptions& given = request.search;
    options = {given.metric,      request.alphabet.value_or(Alphabet::utf8),
               given.ignore_case, request.max_errors,
               given.resources,   given.overrides};
    if (request.explain || request.stats) options.summary = &summary_;
    if (!has_files) return;
    while (lists.size() < request.paths.size()) lists.push_back(read_list(request, lists.size()));
    if (!request.alphabet) settle_alphabet();
    if (request.progress && can_show_status())
      options.progress = [this](auto done, auto total) { bar_.count(done, total); };
  }

  [[noreturn]] void finish() const {
    if (request_.explain) remark(summary_.explanation);
    report_usage(request_, summary_.usage);
    leave(kExitSuccess);
  }

  CompareOptions options;
  std::vector<RecordList> lists;

 private:
  void settle_alphabet() {
    const RecordList& first = lists.front().column().bytes.empty() ? lists.back() : lists.front();
    options.alphabet = first.alphabet();
    const auto holds_sequences = [](const RecordList& list) { return is_of_sequences(list.format()); };
    if (holds_sequences(first)) options.ignore_case = true;
    for (std::size_t side = 0; side < lists.size(); ++side) {
      const RecordList& list = lists[side];
      const std::string name = escape(request_.paths[side]);
      if (holds_sequences(list) && !options.ignore_case)
        warn(name + " holds sequences, but the first file did not; give -i or --alphabet dna to ignore case");
      if (options.alphabet != Alphabet::utf8 && list.format() != InputFormat::raw) continue;
      const std::optional<std::size_t> invalid = list.first_not_utf8();
      if (options.alphabet == Alphabet::utf8 && invalid) {
        warn(name + ": record " + escape(list.name(*invalid)) +
             " is not UTF-8, so each invalid byte is a symbol; convert the file with iconv, or give --alphabet bytes");
      }
      if (list.format() == InputFormat::raw && !invalid &&
          std::ranges::any_of(list.column().bytes, [](char byte) { return (byte & 0x80) != 0; }))
        warn(name + " is UTF-8, but a raw file's symbols are bytes; give --alphabet utf8 to count characters");
    }
  }

  const CompareRequest& request_;
  CompareSummary summary_;
  ProgressBar bar_{{}};
};

void warn_of_paths(const CompareRequest& request) {
  const auto is_file = [](const std::string& text) {
    return text.find_first_of("./") != std::string::npos && !is_directory(text) && stored_size(text).value_or(0) > 0;
  };
  if (std::ranges::all_of(request.paths, is_file))
    warn("these are compared as strings; to compare what the files hold, give --files");
}

}  // namespace

void run_distance(std::span<char*> arguments) {
  const CompareRequest request = parse_distance(arguments);
  Job job(request, request.operands_are_files);
  const std::array<std::array<std::int64_t, 2>, 2> offsets{
      {{0, std::ssize(request.paths[0])}, {0, std::ssize(request.paths[1])}}};
  const auto side = [&](std::size_t index) {
    return job.lists.empty() ? Column{request.paths[index], offsets[index]} : job.lists[index].column();
  };
  if (job.lists.empty()) warn_of_paths(request);
  if (!job.lists.empty() && job.lists[0].size() != job.lists[1].size()) {
    const bool are_lines = request.columns.empty() && job.lists[0].format() == InputFormat::lines &&
                           job.lists[1].format() == InputFormat::lines;
    throw Error(ErrorKind::input,
                escape(request.paths[0]) + " and " + escape(request.paths[1]) + " do not pair up: they have " +
                    std::to_string(job.lists[0].size()) + " and " + std::to_string(job.lists[1].size()) + " records" +
                    (are_lines ? ". To compare each as one text, give --input raw --alphabet utf8" : ""));
  }

  if (request.cigar) {
    print_scripts(edit_scripts(side(0), side(1), job.options), request.max_errors);
  } else {
    print_distances(distances(side(0), side(1), job.options), request.max_errors);
  }
  job.finish();
}

void run_join(std::span<char*> arguments) {
  CompareRequest request = parse_join(arguments);
  Job job(request, true);
  const RecordList& left = job.lists.front();
  const RecordList& right = job.lists.back();
  // The header waits for the first batch, so that a job that is refused prints nothing.
  const auto print_header = [&] {
    if (std::exchange(request.header, false)) print("left\tright\tcost\tleft_text\tright_text\n");
  };
  LinkPrinter printer(left, right);
  const auto print_rows = [&](const Links& links) {
    print_header();
    printer.print(links);
    return true;
  };
  join(left.column(), job.lists.size() == 2 ? std::optional<Strings>(right.column()) : std::nullopt,
       {job.options, request.min_ratio, request.top}, print_rows);
  print_header();
  job.finish();
}

}  // namespace warpmatch::cli
