// Other libraries, each used the fastest way that we know.
#include <edlib.h>
#include <hs/hs.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <numeric>
#include <queue>
#include <stdexcept>
#include <thread>

#include "base/arithmetic.hpp"
#include "base/machine.hpp"
#include "workload.hpp"

namespace warpmatch::bench {
namespace {

// Calls task(item, thread, hits) for each item, on so many threads.
template <class Task>
std::vector<Hit> in_parallel(std::size_t items, unsigned thread_count, Task task) {
  std::vector<std::vector<Hit>> found(items);
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(thread_count);
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    threads[thread] = std::jthread([&, thread] {
      for (std::size_t item = next++; item < items; item = next++) task(item, thread, found[item]);
    });
  }
  threads.clear();
  std::vector<Hit> hits;
  for (const auto& part : found) hits.insert(hits.end(), part.begin(), part.end());
  return hits;
}

class Hyperscan {
 public:
  explicit Hyperscan(const PatternList& patterns) {
    std::vector<const char*> texts;
    std::vector<std::size_t> lengths;
    std::vector<unsigned> flags;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      texts.push_back(patterns.text(i).data());
      lengths.push_back(patterns.text(i).size());
      flags.push_back(patterns.ignores_case(i) ? HS_FLAG_CASELESS : 0);
    }
    longest_ = std::ranges::max(lengths);
    std::vector<unsigned> ids(texts.size());
    std::iota(ids.begin(), ids.end(), 0);
    hs_database_t* database = nullptr;
    hs_compile_error_t* error = nullptr;
    if (hs_compile_lit_multi(texts.data(), flags.data(), ids.data(), lengths.data(), static_cast<unsigned>(ids.size()),
                             HS_MODE_BLOCK, nullptr, &database, &error) != HS_SUCCESS) {
      throw std::runtime_error(error->message);
    }
    database_.reset(database, hs_free_database);
    for (unsigned thread = 0; thread < usable_cores(); ++thread) {
      hs_scratch_t* scratch = nullptr;
      hs_alloc_scratch(database, &scratch);
      scratches_.emplace_back(scratch, hs_free_scratch);
    }
  }

  [[nodiscard]] Answer scan(std::string_view text, bool only_counts, unsigned threads) const {
    constexpr std::size_t kSlice = 4 * kMiB;
    std::atomic<std::uint64_t> count = 0;
    const auto scan_slice = [&](std::size_t item, std::size_t thread, std::vector<Hit>& hits) {
      Slice slice{subtract_to_zero(item * kSlice, longest_), item * kSlice, hits};
      const std::string_view bytes = text.substr(0, slice.owned_from + kSlice).substr(slice.begin);
      hs_scan(database_.get(), bytes.data(), static_cast<unsigned>(bytes.size()), 0, scratches_[thread].get(),
              only_counts ? on_match<true> : on_match<false>, &slice);
      count += slice.count;
    };
    std::vector<Hit> hits = in_parallel(divide_up(text.size(), kSlice), threads, scan_slice);
    return {
        .kind = only_counts ? Answer::Kind::count : Answer::Kind::hits, .count = count, .peer_hits = std::move(hits)};
  }

 private:
  struct Slice {
    std::size_t begin;
    std::size_t owned_from;
    std::vector<Hit>& hits;
    std::uint64_t count = 0;
  };

  template <bool kOnlyCounts>
  static int on_match(unsigned id, unsigned long long /*from*/, unsigned long long to, unsigned /*flags*/,
                      void* context) {
    Slice& slice = *static_cast<Slice*>(context);
    if (slice.begin + to <= slice.owned_from) return 0;
    kOnlyCounts ? void(++slice.count) : slice.hits.push_back({.end = slice.begin + to, .pattern = id});
    return 0;
  }

  std::shared_ptr<hs_database_t> database_;
  std::vector<std::shared_ptr<hs_scratch_t>> scratches_;
  std::size_t longest_ = 0;
};

class PlainAutomaton {
 public:
  explicit PlainAutomaton(const PatternList& patterns) {
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      std::uint32_t state = 0;
      for (const char byte : patterns.text(index)) {
        std::uint32_t& next = rows_[state][static_cast<std::uint8_t>(byte)];
        if (next == 0) next = static_cast<std::uint32_t>(rows_.size());
        rows_.resize(std::max<std::size_t>(rows_.size(), (state = next) + 1));
      }
      ends_.resize(rows_.size());
      ++ends_[state];
    }
    std::queue<std::pair<std::uint32_t, std::uint32_t>> queue({{0, 0}});
    for (; !queue.empty(); queue.pop()) {
      const auto [state, failure] = queue.front();
      ends_[state] += ends_[failure];
      for (std::size_t byte = 0; byte < Row().size(); ++byte) {
        const std::uint32_t otherwise = state == 0 ? 0 : rows_[failure][byte];
        rows_[state][byte] != 0 ? void(queue.emplace(rows_[state][byte], otherwise))
                                : void(rows_[state][byte] = otherwise);
      }
    }
  }

  [[nodiscard]] std::uint64_t count(std::string_view text) const {
    std::uint64_t total = 0;
    for (std::uint32_t state = 0; const char byte : text)
      total += ends_[state = rows_[state][static_cast<std::uint8_t>(byte)]];
    return total;
  }

 private:
  using Row = std::array<std::uint32_t, 256>;
  std::vector<Row> rows_{Row{}};
  std::vector<std::uint32_t> ends_{0};
};

std::string reverse_complement(std::string_view pattern) {
  std::string result(pattern.rbegin(), pattern.rend());
  for (char& base : result) base = std::string_view("TGCA").at(std::string_view("ACGT").find(base));
  return result;
}

void add_best_end(std::string_view pattern, std::string_view text, unsigned errors, Hit hit, std::vector<Hit>& hits) {
  constexpr std::array<EdlibEqualityPair, 4> kCases{{{'A', 'a'}, {'C', 'c'}, {'G', 'g'}, {'T', 't'}}};
  const EdlibAlignResult result = edlibAlign(
      pattern.data(), static_cast<int>(pattern.size()), text.data(), static_cast<int>(text.size()),
      edlibNewAlignConfig(static_cast<int>(errors), EDLIB_MODE_HW, EDLIB_TASK_DISTANCE, kCases.data(), kCases.size()));
  if (result.editDistance >= 0) {
    hit.end = static_cast<std::uint64_t>(result.endLocations[result.numLocations - 1]) + 1;
    hit.cost = static_cast<std::uint16_t>(result.editDistance);
    hits.push_back(hit);
  }
  edlibFreeAlignResult(result);
}

}  // namespace

Contender hyperscan(const Workload& workload, bool only_counts, unsigned threads) {
  return [=, &workload, scanner = Hyperscan(workload.patterns)] {
    return scanner.scan(workload.text, only_counts, threads != 0 ? threads : usable_cores());
  };
}

Contender plain_automaton(const Workload& workload) {
  return [&workload, automaton = PlainAutomaton(workload.patterns)] {
    return Answer{.count = automaton.count(workload.text)};
  };
}

Contender edlib(const Workload& workload) {
  return [&workload] {
    const std::size_t variants = 2 * workload.patterns.size();
    const auto align = [&](std::size_t item, std::size_t /*thread*/, std::vector<Hit>& hits) {
      const Hit hit{.record = item / variants,
                    .pattern = static_cast<std::uint32_t>(item % variants / 2),
                    .strand = item % 2 == 0 ? Strand::forward : Strand::reverse};
      const std::string_view pattern = workload.patterns.text(hit.pattern);
      const std::string_view record(workload.text.begin() + workload.offsets[hit.record],
                                    workload.text.begin() + workload.offsets[hit.record + 1]);
      add_best_end(hit.strand == Strand::forward ? std::string(pattern) : reverse_complement(pattern), record,
                   workload.options.max_errors, hit, hits);
    };
    return Answer{.kind = Answer::Kind::best,
                  .peer_hits = in_parallel((workload.offsets.size() - 1) * variants, usable_cores(), align)};
  };
}

}  // namespace warpmatch::bench
