#include "support/compare.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/formatted.hpp"
#include "support/files.hpp"
#include "support/gpu_copy.hpp"

namespace warpmatch::test {
namespace {

// Bytes beside a page that cannot be read: after them if their number is even, else before them.
class Fenced {
 public:
  explicit Fenced(std::string_view bytes)
      : page_(static_cast<std::size_t>(getpagesize())),
        room_(round_up(bytes.size(), page_)),
        base_(static_cast<char*>(mmap(nullptr, room_ + (2 * page_), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    mprotect(base_ + page_, room_, PROT_READ | PROT_WRITE);
    char* begin = base_ + page_ + (bytes.size() % 2 == 0 ? room_ - bytes.size() : 0);
    view_ = {begin, bytes.copy(begin, bytes.size())};
  }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() { munmap(base_, room_ + (2 * page_)); }

  [[nodiscard]] std::string_view view() const { return view_; }

 private:
  std::size_t page_;
  std::size_t room_;
  char* base_;
  std::string_view view_;
};

std::string file_of(const std::vector<std::string>& records, Carrier carrier) {
  constexpr std::size_t kWidth = 37;
  std::string file;
  for (const std::string& record : records) {
    const std::string_view line_end = record.size() % 2 == 0 ? "\n" : "\r\n";
    if (carrier == Carrier::lines) {
      file.append(record).append(line_end);
    } else if (carrier == Carrier::fastq) {
      file += formatted("@read{0}{1}{0}+{0}{2}{0}", line_end, record, std::string(record.size(), '@'));
    } else {
      file.append(">name and more").append(line_end);
      for (std::size_t at = 0; at < record.size(); at += kWidth) file.append(record, at, kWidth).append(line_end);
    }
  }
  return carrier == Carrier::gzip_fasta ? gzip(file) : file;
}

using Use = std::function<void(Text)>;

// Gives each use its own Text of the records.
void carry(const std::vector<std::string>& records, Carrier carrier, std::initializer_list<Use> uses) {
  std::string bytes;
  std::vector<std::int64_t> offsets{0};
  for (const std::string& record : records) offsets.push_back(std::ssize(bytes += record));
  const bool is_single = records.size() == 1;
  if (carrier == Carrier::memory) {
    const Fenced fenced(bytes);
    for (const Use& use : uses) use(is_single ? Text(fenced.view()) : Text(Column{fenced.view(), offsets}));
  } else if (carrier == Carrier::scattered) {
    // Some lie side by side, and some apart.
    const Scattered strings{records.size(), [&](std::uint64_t index, std::span<std::string_view> views) {
                              for (std::string_view& view : views) {
                                view = records[index];
                                if (view.size() % 3 != 0) view = {bytes.data() + offsets[index], view.size()};
                                ++index;
                              }
                            }};
    for (const Use& use : uses) use(strings);
  } else if (carrier == Carrier::gpu_memory) {
    const GpuCopy text(std::as_bytes(std::span(bytes)), bytes.size() % 19);
    const GpuCopy starts(std::as_bytes(std::span(offsets)));
    const std::vector<std::int32_t> narrow(offsets.begin(), offsets.end());
    const GpuCopy narrow_starts(std::as_bytes(std::span(narrow)));
    DeviceText resident{.bytes = text.data<char>(), .size = bytes.size(), .records = records.size()};
    if (!is_single && bytes.size() % 2 == 0) resident.offsets = starts.data<std::int64_t>();
    if (!is_single && bytes.size() % 2 == 1) resident.narrow_offsets = narrow_starts.data<std::int32_t>();
    for (const Use& use : uses) use(resident);
  } else {
    const Folder folder;
    const std::string path = folder.write("text", file_of(records, carrier));
    const InputFormat sequences = carrier == Carrier::fastq ? InputFormat::fastq : InputFormat::fasta;
    for (const Use& use : uses) use(File(path, carrier == Carrier::lines ? InputFormat::lines : sequences));
  }
}

std::string describe(const Query& query, Carrier carrier) {
  const SearchOptions& options = query.options;
  return formatted("k {}, carrier {}, engine {}, chunk {}, hit buffer {}, threads {}", options.max_errors,
                   static_cast<int>(carrier), options.overrides.engine, options.overrides.chunk_size,
                   options.overrides.hit_buffer, options.resources.threads);
}

}  // namespace

std::vector<Carrier> carriers_for(const Query& query, bool has_gpu) {
  const auto holds = [&](std::string_view bytes) {
    return std::ranges::any_of(
        query.records, [&](const std::string& record) { return record.find_first_of(bytes) != std::string::npos; });
  };
  using namespace std::string_view_literals;
  std::vector carriers{Carrier::memory, Carrier::scattered};
  if (has_gpu) carriers.push_back(Carrier::gpu_memory);
  if (!holds("\n\r\0\xFF"sv)) carriers.push_back(Carrier::lines);
  if (!holds(" \t\n\v\f\r>@+")) carriers.insert(carriers.end(), {Carrier::fasta, Carrier::fastq, Carrier::gzip_fasta});
  return carriers;
}

std::vector<std::string> engines_for(const Query& query) {
  const unsigned errors = query.options.max_errors;
  if (errors == 0) {
    return {"auto",           "literal",     "literal-set", "shuffle",  "aho-corasick",
            "aho-corasick:2", "brute-force", "pfac",        "horspool", "quick-search",
            "myers",          "nfa",         "seed"};
  }
  std::vector<std::string> engines{"auto", "myers"};
  if (errors <= 31) engines.emplace_back("nfa");
  // Neighbourhoods of three errors take too long to build for every query.
  for (unsigned allowance = 0; allowance <= std::min(errors, 2U); ++allowance)
    engines.push_back(formatted("seed:{}", allowance));
  return engines;
}

PatternList patterns_of(const Query& query) {
  PatternList patterns;
  for (std::size_t index = 0; index < query.patterns.size(); ++index) {
    const bool ignores_case = !query.ignoring_case.empty() && query.ignoring_case[index];
    patterns.add(query.patterns[index], {}, ignores_case ? Case::ignored : Case::as_searched);
  }
  return patterns;
}

std::vector<Row> rows_of(const Searcher& searcher, Text text) {
  std::vector<Row> rows;
  searcher.find(text, [&](std::span<const Match> matches) {
    for (const Match& match : matches) rows.push_back({match.hit, std::string(match.text), std::string(match.cigar)});
    return true;
  });
  return rows;
}

std::vector<std::string> to_strings(const std::vector<Row>& rows) {
  std::vector<std::string> strings(rows.size());
  std::ranges::transform(rows, strings.begin(), to_string);
  return strings;
}

testing::AssertionResult finds(const Query& query, Carrier carrier, const std::vector<Row>& expected) {
  const Searcher searcher(patterns_of(query), query.options);
  std::vector<Row> rows;
  Hits hits;
  std::uint64_t count = 0;
  std::vector<std::uint64_t> table;
  bool is_right_by_record = false;
  // One or the other, to save time.
  const auto check_by_record = [&](Text text) {
    std::vector<std::uint64_t> counts(query.records.size());
    for (const Row& row : expected) ++counts[row.hit.record];
    is_right_by_record = expected.size() % 2 == 0 ? searcher.count_by_record(text) == counts
                                                  : std::ranges::equal(searcher.contains(text), counts, {}, {},
                                                                       [](auto number) { return number > 0 ? 1 : 0; });
  };
  carry(query.records, carrier,
        {[&](Text text) { rows = rows_of(searcher, text); }, [&](Text text) { hits = searcher.find_all(text); },
         [&](Text text) { count = searcher.count(text); }, [&](Text text) { table = searcher.count_by_pattern(text); },
         check_by_record});

  const auto failure = [&] { return testing::AssertionFailure() << describe(query, carrier) << ": "; };
  if (const auto [found, wanted] = std::ranges::mismatch(rows, expected); rows != expected) {
    return failure() << "found " << (found != rows.end() ? to_string(*found) : "no more") << " in place of "
                     << (wanted != expected.end() ? to_string(*wanted) : "no more");
  }
  if (!std::ranges::equal(hits, expected, {}, {}, &Row::hit)) return failure() << "find_all differs from find";
  if (count != expected.size()) return failure() << "counted " << count << " in place of " << expected.size();
  std::vector<std::uint64_t> expected_table(query.patterns.size() * (query.options.max_errors + 1));
  for (const Row& row : expected) ++expected_table[(row.hit.pattern * (query.options.max_errors + 1)) + row.hit.cost];
  if (!is_right_by_record) return failure() << "count_by_record or contains differs from find";
  if (table != expected_table) return failure() << "count_by_pattern differs from find";
  return testing::AssertionSuccess();
}

bool holds_in_child(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) _exit([&]() noexcept { return check() ? 0 : 1; }());
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

testing::AssertionResult is_refused(ErrorKind kind, std::string_view words, const std::function<void()>& action) {
  try {
    action();
    return testing::AssertionFailure() << "nothing was thrown for: " << words;
  } catch (const Error& error) {
    const bool is_right = error.kind() == kind && std::string_view(error.what()).find(words) != std::string_view::npos;
    return testing::AssertionResult(is_right) << "kind " << static_cast<int>(error.kind()) << ": " << error.what();
  }
}

}  // namespace warpmatch::test
