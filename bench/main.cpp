// Times library calls for bench/run.py, and prints a line of JSON for each contender.
//
//   warpmatch_bench TEXT SIZE PATTERNS ERRORS bytes|cased|dna|lines CONTENDER...
//
// The text is repeated to SIZE bytes; under dna each copy is a record, and under lines each line. Of rules, it takes
// the different contents of four bytes or more, which under cased all mind case. A contender is edlib, or PLACE-CALL
// with count, contains or hits, and cpu, host (a GPU fed from pageable memory), resident, hyperscan or plain
// (Aho-Corasick). Settings may follow it, after commas: engine=NAME, threads=N, forward, hamming, views for records
// laid out as Arrow's views are, and once for a contender that only checks the others. See align.cpp and compare.cpp
// for the other forms.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include "base/machine.hpp"
#include "contender.hpp"
#include "workload.hpp"

namespace warpmatch::bench {
namespace {

PatternList different_contents(const PatternList& contents, bool all_mind_case) {
  constexpr std::size_t kLeastLength = 4;
  std::set<std::pair<std::string_view, bool>> seen;
  PatternList patterns;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const bool ignores_case = !all_mind_case && contents.ignores_case(i);
    if (contents.text(i).size() >= kLeastLength && seen.emplace(contents.text(i), ignores_case).second)
      patterns.add(contents.text(i), {}, ignores_case ? Case::ignored : Case::as_searched);
  }
  return patterns;
}

Workload load(std::span<const std::string> arguments) {
  Workload workload;
  workload.patterns.add_file(arguments[2]);
  if (arguments[2].find(".rules") != std::string::npos)
    workload.patterns = different_contents(workload.patterns, arguments[4] == "cased");
  workload.options.max_errors = static_cast<unsigned>(std::stoul(arguments[3]));
  workload.options.alphabet = arguments[4] == "dna" ? Alphabet::dna : Alphabet::bytes;
  std::ostringstream file;
  if (!(file << std::ifstream(arguments[0], std::ios::binary).rdbuf()))
    throw std::runtime_error("cannot read the text");
  const std::size_t size = std::stoull(arguments[1]);
  workload.text.reserve(size);
  workload.offsets = {0};
  while (workload.text.size() < size) {
    workload.text += file.view().substr(0, size - workload.text.size());
    if (arguments[4] == "dna" || workload.text.size() == size) workload.offsets.push_back(std::ssize(workload.text));
  }
  if (arguments[4] == "lines") {
    const RecordList lines(arguments[0]);
    workload.text = lines.column().bytes;
    workload.offsets.assign(lines.column().offsets.begin(), lines.column().offsets.end());
    workload.options.alphabet = Alphabet::utf8;
  }
  return workload;
}

bool only_counts(std::string_view name) { return name.substr(0, name.find(',')).ends_with("count"); }

// As with Arrow's views, short records lie apart from the others.
class Views {
 public:
  explicit Views(const Workload& workload) {
    constexpr std::int64_t kLongestInline = 12;
    for (std::string& buffer : buffers_) buffer.reserve(workload.text.size());
    for (std::size_t at = 1; at < workload.offsets.size(); ++at) {
      const std::string_view record(workload.text.data() + workload.offsets[at - 1],
                                    workload.text.data() + workload.offsets[at]);
      std::string& buffer = buffers_[std::ssize(record) <= kLongestInline ? 0 : 1] += record;
      views_.push_back(std::string_view(buffer).substr(buffer.size() - record.size()));
    }
    strings.count = views_.size();
    strings.get = [this](std::uint64_t first, std::span<std::string_view> out) {
      std::copy_n(&views_[first], out.size(), out.begin());
    };
  }

  Scattered strings;

 private:
  std::array<std::string, 2> buffers_;
  std::vector<std::string_view> views_;
};

Contender ours(const Workload& workload, std::string_view name) {
  SearchOptions options = workload.options;
  if (const std::string engine = setting(name, "engine"); !engine.empty()) options.overrides.engine = engine;
  options.resources.threads = threads_of(name);
  if (!setting(name, "forward").empty()) options.strand = Strands::forward;
  if (!setting(name, "hamming").empty()) options.metric = Metric::hamming;
  options.resources.device = name.starts_with("cpu") ? "cpu" : "cuda";
  Text text = Column{workload.text, workload.offsets};
  if (!setting(name, "views").empty()) {
    static const Views kViews(workload);
    text = kViews.strings;
  }
  if (name.starts_with("resident")) {
    static const std::array resident{upload(std::as_bytes(std::span(workload.text))),
                                     upload(std::as_bytes(std::span(workload.offsets)))};
    const std::size_t records = workload.offsets.size() - 1;
    text = DeviceText{resident[0]->data(), workload.text.size(),
                      records > 1 ? reinterpret_cast<const std::int64_t*>(resident[1]->data()) : nullptr, records};
  }
  if (name.find("-contains") != std::string_view::npos) {
    // The flags are added up once, so that this is not in the median.
    return [searcher = Searcher(workload.patterns, options), text, count = std::optional<std::uint64_t>()]() mutable {
      const std::vector<std::uint8_t> flags = searcher.contains(text);
      if (!count) count = static_cast<std::uint64_t>(std::ranges::count(flags, 1));
      return Answer{.count = *count};
    };
  }
  return [searcher = Searcher(workload.patterns, options), text, counts = only_counts(name)] {
    return counts ? Answer{.count = searcher.count(text)}
                  : Answer{.kind = Answer::Kind::hits, .our_hits = searcher.find_all(text)};
  };
}

// It depends on the order, and leaves out starts.
std::uint64_t digest(std::span<const Hit> hits) {
  constexpr std::uint64_t kPrime = 0x100000001B3;
  std::uint64_t sum = 0;
  for (const Hit& hit : hits) {
    for (const std::uint64_t field : {hit.record, hit.end, std::uint64_t{hit.pattern}, std::uint64_t{hit.cost},
                                      static_cast<std::uint64_t>(hit.strand)}) {
      sum = (sum ^ field) * kPrime;
    }
  }
  return sum;
}

std::vector<Hit> best_of(std::span<const Hit> hits) {
  std::map<std::tuple<std::uint64_t, std::uint32_t, Strand>, Hit> best;
  for (const Hit& hit : hits) {
    Hit& kept = best.try_emplace({hit.record, hit.pattern, hit.strand}, hit).first->second;
    if (hit.cost <= kept.cost) kept = hit;
  }
  std::vector<Hit> result(best.size());
  std::ranges::transform(best, result.begin(), [](const auto& entry) { return entry.second; });
  return result;
}

// Whatever can be compared with another contender's answer.
std::string describe(const Answer& answer) {
  if (answer.kind == Answer::Kind::count) return fmt::format(R"("count": {})", answer.count);
  std::string best = fmt::format(R"("best": {})", digest(best_of(answer.hits())));
  if (answer.kind == Answer::Kind::best) return best;
  return fmt::format(R"("count": {}, "hits": {}, {})", answer.hits().size(), digest(answer.hits()), best);
}

void measure(const Workload& workload, const std::string& name) {
  const bool is_hyperscan = name.starts_with("hyperscan");
  const Contender contender = is_hyperscan ? hyperscan(workload, only_counts(name), threads_of(name))
                              : name.starts_with("plain-count") ? plain_automaton(workload)
                              : name == "edlib"                 ? edlib(workload)
                                                                : ours(workload, name);
  Answer answer;
  bool is_first = true;
  const double seconds = median_seconds(name, [&] {
    Answer again = contender();
    const double ended = now();
    if (std::exchange(is_first, false)) {
      answer = std::move(again);
    } else if (again.count != answer.count || again.hits().size() != answer.hits().size()) {
      throw std::runtime_error(name + " changed its answer");
    }
    return ended;
  });
  if (is_hyperscan)
    std::ranges::sort(answer.peer_hits, {}, [](const Hit& hit) { return std::pair(hit.end, hit.pattern); });
  print_timing(name, seconds, describe(answer));
}

}  // namespace
}  // namespace warpmatch::bench

int main(int argc, char** argv) try {
  constexpr std::size_t kFixedArguments = 5;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (!arguments.empty() && arguments.front() == "align") return warpmatch::bench::time_alignments(arguments), 0;
  if (!arguments.empty() && arguments.front() == "compare") return warpmatch::bench::time_comparisons(arguments), 0;
  if (arguments.size() <= kFixedArguments) throw std::runtime_error("this program is run by bench/run.py");
  const auto workload = warpmatch::bench::load(arguments);
  for (const std::string& name : std::span(arguments).subspan(kFixedArguments))
    warpmatch::bench::measure(workload, name);
} catch (const std::exception& error) {
  std::fprintf(stderr, "warpmatch_bench: %s\n", error.what());
  return 1;
}
