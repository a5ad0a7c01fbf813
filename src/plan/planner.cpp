#include "plan/planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <map>

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "core/nfa.hpp"
#include "plan/estimates.hpp"
#include "plan/tuning.hpp"

namespace warpmatch {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

constexpr std::array<std::string_view, 12> kEngineNames{"auto",         "literal",     "literal-set", "shuffle",
                                                        "aho-corasick", "brute-force", "pfac",        "horspool",
                                                        "quick-search", "myers",       "nfa",         "seed"};

// Variants whose cores have about one length.
struct LengthBand {
  std::vector<u32> members;
  u32 shortest = ~0U;
  u32 shortest_core = ~0U;
  double spread = 0;  // Summed.
};

class ApproximatePlanner {
 public:
  ApproximatePlanner(const Variants& variants, const SearchOptions& options, Wish wish, const MemoryBudget& budget,
                     std::uint64_t used)
      : variants_(variants),
        wish_(wish),
        budget_(budget),
        used_(used),
        digits_(variants),
        is_cpu_only_(options.resources.device == "cpu") {
    common_.max_errors = options.max_errors;
    common_.has_gaps = options.max_errors > 0 && options.metric == Metric::edit;
    common_.planes = digits_.planes();
    const bool has_short_window = options.window.to.value_or(-1) > 0 || options.window.from.value_or(0) < 0;
    const std::uint64_t expected = options.resources.expected_text;
    const double text = expected != 0 ? static_cast<double>(expected) : tuning::kMostWeighedText;
    common_.text_bytes = std::min(text * (has_short_window ? tuning::kWindowedShare : 1), tuning::kMostWeighedText);
    common_.symbols = static_cast<u32>(std::ranges::count_if(variants.census(), [](u32 count) { return count > 0; }));
    common_.match_chance = std::max(variants.match_chance(), tuning::kLeastMatchChance);
  }

  void assign(std::span<const u32> members, std::vector<Assignment>& assignments) {
    constexpr u32 kLengthBits = 5;                      // Significant ones.
    std::map<u32, std::map<u32, LengthBand>> families;  // By words, then by the core's length.
    for (const u32 variant : members) {
      const u32 length = variants_.length(variant);
      const Digits::Core core = digits_.core_of(variants_[variant]);
      const u32 core_length = core.end - core.begin;
      const u32 dropped = subtract_to_zero(static_cast<u32>(std::bit_width(core_length)), kLengthBits);
      LengthBand& band = families[scanned_words(length, common_.max_errors)][core_length >> dropped << dropped];
      band.members.push_back(variant);
      band.shortest = std::min(band.shortest, length);
      band.shortest_core = std::min(band.shortest_core, core_length);
      band.spread += core.spread;
    }
    // Seeds get only what the scans' masks, which they also need, and a worker leave over.
    for (const auto& [words, by_length] : families) {
      for (const auto& [length, band] : by_length) used_ += masks_bytes(traits_of({&band, 1}));
    }
    masks_fit_ = budget_.allows(used_ += tuning::kLeastWorkerBytes);
    for (auto& [words, by_length] : families) {
      std::vector<LengthBand> bands;
      for (auto& [length, band] : by_length) bands.push_back(std::move(band));
      split(bands, assignments);
    }
  }

 private:
  // A group has the seeds of its shortest member, and each group is a pass over the text. This finds the best cuts.
  void split(std::span<const LengthBand> bands, std::vector<Assignment>& assignments) {
    struct Best {
      double cost = kNever;
      std::size_t next = 0;
    };
    std::vector<Best> best(bands.size() + 1);
    best.back().cost = 0;
    for (std::size_t first = bands.size(); first-- > 0;) {
      for (std::size_t next = bands.size(); next > first; --next) {
        const double cost = best[next].cost + choose(bands.subspan(first, next - first)).nanoseconds_per_byte;
        if (cost < best[first].cost * (1 - tuning::kLeastGainOfAPass)) best[first] = {cost, next};
      }
    }
    for (std::size_t first = 0; first < bands.size(); first = best[first].next) {
      const auto chosen = bands.subspan(first, best[first].next - first);
      Assignment& assignment = assignments.emplace_back(choose(chosen));
      for (const LengthBand& band : chosen)
        assignment.members.insert(assignment.members.end(), band.members.begin(), band.members.end());
      if (assignment.on_cpu == Engine::seed || assignment.on_gpu == Engine::seed)
        used_ += static_cast<std::uint64_t>(SeedTable::bytes_needed(assignment.seeds, assignment.members.size()));
    }
  }

  [[nodiscard]] GroupTraits traits_of(std::span<const LengthBand> bands) const {
    GroupTraits group = common_;
    group.shortest = std::ranges::min_element(bands, {}, &LengthBand::shortest)->shortest;
    group.shortest_core = bands.front().shortest_core;
    group.spread = 0;
    for (const LengthBand& band : bands) {
      group.count += static_cast<double>(band.members.size());
      group.spread += band.spread;
    }
    group.spread /= group.count;
    return group;
  }

  [[nodiscard]] std::uint64_t masks_bytes(const GroupTraits& group) const {
    const u64 classes = variants_.is_dna() ? 16 : group.symbols + 1;
    return static_cast<u64>(group.count) * classes * scanned_words(group.shortest, group.max_errors) * sizeof(u32);
  }

  [[nodiscard]] Assignment choose(std::span<const LengthBand> bands) const {
    const GroupTraits group = traits_of(bands);
    const auto is_allowed = [&](Engine engine) { return wish_.engine == Engine::automatic || wish_.engine == engine; };
    std::optional<SeedChoice> seeds;
    constexpr std::uint64_t kMostMaskBytes = 4 * kGiB;  // Suspects fetch their masks by 31-bit indices.
    if (is_allowed(Engine::seed) && masks_bytes(group) < kMostMaskBytes)
      seeds = choose_seeds(group, wish_.number, budget_, used_);
    if (seeds && wish_.engine == Engine::seed) seeds->cpu_break_even = seeds->gpu_break_even = kNever;

    const auto cheapest = [&](const tuning::Costs& costs) {
      const bool may_use_nfa = is_allowed(Engine::nfa) && group.max_errors <= kMaxNfaErrors;
      const bool may_use_myers =
          (is_allowed(Engine::myers) && (masks_fit_ || !may_use_nfa)) || (wish_.engine == Engine::seed && !seeds);
      return std::min({std::pair(may_use_myers ? myers_cost(group, costs) : kNever, Engine::myers),
                       std::pair(may_use_nfa ? nfa_cost(group, costs) : kNever, Engine::nfa),
                       std::pair(seeds ? seed_cost(group, *seeds, costs) : kNever, Engine::seed)});
    };
    const auto [cost, on_cpu] = cheapest(tuning::kCpuCosts);
    return {{}, on_cpu, is_cpu_only_ ? on_cpu : cheapest(tuning::kGpuCosts).second, seeds.value_or(SeedChoice{}), cost};
  }

  const Variants& variants_;
  const Wish wish_;
  const MemoryBudget& budget_;
  std::uint64_t used_;
  const Digits digits_;
  const bool is_cpu_only_;
  bool masks_fit_ = true;
  GroupTraits common_;
};

}  // namespace

std::string_view name_of(Engine engine) { return kEngineNames[static_cast<std::size_t>(engine)]; }

Wish parse_engine(const SearchOptions& options) {
  const std::string_view given = options.overrides.engine;
  const std::string_view name = given.substr(0, given.find(':'));
  const auto* known = std::ranges::find(kEngineNames, name);
  Wish wish{static_cast<Engine>(known - kEngineNames.begin())};
  bool is_valid = known != kEngineNames.end();
  if (is_valid && name != given) {
    u32& number = wish.number.emplace();
    const auto [end, error] = std::from_chars(name.end() + 1, given.end(), number);
    is_valid = end == given.end() && error == std::errc() &&
               (wish.engine == Engine::seed ? number <= SeedShape::kMaxAllowance
                                            : wish.engine == Engine::aho_corasick && number > 0);
  }
  if (!is_valid) {
    std::string names(kEngineNames.front());
    for (const std::string_view other : std::span(kEngineNames).subspan(1)) names.append(", ").append(other);
    fail(ErrorKind::request, "there is no engine {}; choose one of {}", quote(given), names);
  }
  if (wish.engine == Engine::nfa && options.max_errors > kMaxNfaErrors)
    fail(ErrorKind::request, "engine 'nfa' takes at most {} errors; the others have no such limit", kMaxNfaErrors);
  if (wish.engine != Engine::automatic && wish.engine < Engine::myers && options.max_errors > 0)
    fail(ErrorKind::request, "engine {} finds only exact matches, so -k must be 0", quote(name));
  return wish;
}

std::vector<Assignment> assign_engines(const Variants& variants, const SearchOptions& options,
                                       const MemoryBudget& budget, std::uint64_t used) {
  Wish wish = parse_engine(options);
  std::vector<Assignment> assignments;
  std::vector<u32> rest;
  if (options.max_errors == 0 && wish.engine < Engine::myers) {
    rest = assign_exact(variants, std::exchange(wish, {}).engine, assignments);
  } else {
    for (u32 variant = 0; variant < variants.count(); ++variant) {
      if (variants.length(variant) > options.max_errors) rest.push_back(variant);
    }
  }
  if (!rest.empty()) ApproximatePlanner(variants, options, wish, budget, used).assign(rest, assignments);
  return assignments;
}

}  // namespace warpmatch
