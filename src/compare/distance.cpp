// The distances and alignments of one pair, and of paired lists.
#include <algorithm>

#include "base/bytes.hpp"
#include "compare/pair_costs.hpp"
#include "compare/scripts.hpp"
#include "compare/symbols.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

namespace warpmatch {
namespace compare {
namespace {

// A string as a list of one.
struct Single {
  explicit Single(std::string_view text) : offsets{0, std::ssize(text)}, strings(Column{text, offsets}) {}
  Single(const Single&) = delete;
  Single& operator=(const Single&) = delete;
  ~Single() = default;

  const std::array<std::int64_t, 2> offsets;
  const Strings strings;
};

// visit(the pairs of a batch). A batch ends by its symbols too, so that long pairs report progress.
void for_each_batch(Comparison& comparison, const std::function<void(std::span<Pair>)>& visit) {
  const std::span<const Segment> left = comparison.left();
  const std::span<const Segment> right = comparison.right();
  if (left.size() != right.size())
    fail(ErrorKind::request, "the lists do not pair up: one has {} records and the other {}", left.size(),
         right.size());
  for (std::size_t at = 0; at < left.size() && comparison.codes().metric == Metric::hamming; ++at)
    check_hamming(left[at], right[at]);
  const std::size_t forced = comparison.options.overrides.chunk_size;
  const std::size_t most =
      left.size() == 1 ? 1 : std::min(pairs_per_batch(comparison), forced != 0 ? forced : left.size());
  std::vector<Pair> pairs;
  u64 symbols = 0;
  for (std::size_t at = 0; at < left.size(); ++at) {
    pairs.push_back({left[at], right[at], comparison.limit()});
    symbols += left[at].size + right[at].size;
    if (pairs.size() < most && symbols < tuning::kSymbolsPerBatch && at + 1 < left.size()) continue;
    visit(pairs);
    pairs.clear();
    symbols = 0;
    comparison.report_progress(at + 1);
  }
  comparison.finish();
}

// Two short strings need no preparation, which would take far longer than their table.
bool is_plain(std::string_view left, std::string_view right, const CompareOptions& options) {
  return options.metric != Metric::hamming && options.alphabet != Alphabet::dna &&
         (!options.ignore_case || options.alphabet == Alphabet::utf8) && !options.progress &&
         options.summary == nullptr && std::max(left.size(), right.size()) <= tuning::kShortPair &&
         checked_engine(options) == Engine::automatic && gpu::DeviceChoice(options.resources).ordinals.empty();
}

template <class Symbol>
u32 cost_of_symbols(std::span<const Symbol> left, std::span<const Symbol> right, Metric metric) {
  if (left.size() < right.size()) std::swap(left, right);
  return cpu::fill_one_table(reinterpret_cast<const u8*>(left.data()), static_cast<u32>(left.size()),
                             reinterpret_cast<const u8*>(right.data()), static_cast<u32>(right.size()),
                             sizeof(Symbol) / 2, metric == Metric::indel);
}

u32 plain_cost(std::string_view left, std::string_view right, const CompareOptions& options) {
  const auto is_ascii = [](std::string_view text) { return find_non_ascii(text) == text.size(); };
  if (options.alphabet == Alphabet::bytes || (!options.ignore_case && is_ascii(left) && is_ascii(right)))
    return cost_of_symbols<char>(left, right, options.metric);
  std::array<u32, std::size_t{2} * tuning::kShortPair> symbols;
  u32* end = symbols.data();
  while (!left.empty()) *end++ = take_symbol(left, options.ignore_case);
  u32* const middle = end;
  while (!right.empty()) *end++ = take_symbol(right, options.ignore_case);
  return cost_of_symbols<u32>({symbols.data(), middle}, {middle, end}, options.metric);
}

}  // namespace
}  // namespace compare

std::vector<std::uint32_t> distances(const Strings& left, const Strings& right, const CompareOptions& options) {
  compare::Comparison comparison(left, &right, options);
  std::vector<std::uint32_t> costs;
  costs.reserve(comparison.left().size());
  compare::for_each_batch(comparison, [&](std::span<Pair> pairs) {
    std::ranges::copy(compare::costs_of(comparison, pairs), std::back_inserter(costs));
  });
  return costs;
}

std::vector<EditScript> edit_scripts(const Strings& left, const Strings& right, const CompareOptions& options) {
  constexpr u64 kBytesPerEdit = 8;    // Two runs, at worst.
  constexpr u64 kTracedPerEdit = 32;  // While their batch is traced.
  compare::Comparison comparison(left, &right, options);
  u64 bytes = comparison.left().size() * sizeof(EditScript);
  std::vector<EditScript> scripts;
  compare::for_each_batch(comparison, [&](std::span<Pair> pairs) {
    std::vector<Pair> used_up(pairs.begin(), pairs.end());
    u64 edits = 0;
    for (const u32 cost : compare::costs_of(comparison, used_up)) {
      scripts.push_back({cost, {}});
      edits += cost <= comparison.limit() ? cost : 0;
    }
    comparison.budget.require((bytes += edits * kBytesPerEdit) + (edits * kTracedPerEdit), "these alignments");
    compare::write_cigars(comparison, pairs, std::span(scripts).last(pairs.size()),
                          scripts.size() == comparison.left().size());
  });
  return scripts;
}

std::uint32_t distance(std::string_view left, std::string_view right, const CompareOptions& options) {
  if (!compare::is_plain(left, right, options))
    return distances(compare::Single(left).strings, compare::Single(right).strings, options).front();
  const u32 cost = compare::plain_cost(left, right, options);
  return options.max_errors && cost > *options.max_errors ? *options.max_errors + 1 : cost;
}

EditScript edit_script(std::string_view left, std::string_view right, const CompareOptions& options) {
  return std::move(edit_scripts(compare::Single(left).strings, compare::Single(right).strings, options).front());
}

}  // namespace warpmatch
