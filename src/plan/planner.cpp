#include "plan/planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>

#include "base/fail.hpp"
#include "base/formatted.hpp"
#include "core/nfa.hpp"
#include "plan/estimates.hpp"
#include "plan/key_table.hpp"

namespace warpmatch {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

struct Wish {
  Engine engine = Engine::automatic;
  std::optional<u32> allowance{};
};

Wish parse_engine(const SearchOptions& options) {
  const std::string& name = options.overrides.engine;
  if (name == "auto") return {};
  if (name == "myers") return {Engine::myers};
  if (name == "seed") return {Engine::seed};
  for (u32 allowance = 0; allowance <= SeedShape::kMaxAllowance; ++allowance) {
    if (name == formatted("seed:{}", allowance)) return {Engine::seed, allowance};
  }
  if (name != "nfa" && name != "literal" && name != "literal-set") {
    fail(ErrorKind::request, "there is no engine {}; choose auto, literal, literal-set, myers, nfa or seed",
         quote(name));
  }
  if (name == "nfa") {
    if (options.max_errors <= kMaxNfaErrors) return {Engine::nfa};
    fail(ErrorKind::request, "engine 'nfa' takes at most {} errors; the others have no such limit", kMaxNfaErrors);
  }
  if (options.max_errors > 0)
    fail(ErrorKind::request, "engine {} finds only exact matches, so -k must be 0", quote(name));
  return {name == "literal" ? Engine::literal : Engine::literal_set};
}

// Returns the variants that are left for an approximate engine.
std::vector<u32> assign_exact(const Variants& variants, Engine engine, std::vector<Assignment>& assignments) {
  std::vector<u32> rest;
  std::vector<u32> literals;
  std::map<u32, std::vector<u32>> by_key_length;  // Rounded down to a power of two, so one short key spoils few.
  for (u32 variant = 0; variant < variants.count(); ++variant) {
    const u32 key = longest_key(variants, variant);
    const bool is_too_ambiguous = key < std::min<std::size_t>(variants.length(variant), tuning::kLeastAmbiguousKey) &&
                                  variants.count() > tuning::kMaxSingleLiterals;
    if (engine == Engine::automatic && is_too_ambiguous) {
      rest.push_back(variant);
    } else {
      (engine == Engine::literal || key == 0 ? literals : by_key_length[std::bit_floor(key)]).push_back(variant);
    }
  }
  for (auto& [key_length, members] : by_key_length) {
    if (engine == Engine::automatic && members.size() <= tuning::kMaxSingleLiterals) {
      literals.insert(literals.end(), members.begin(), members.end());
    } else {
      assignments.push_back({std::move(members), Engine::literal_set, Engine::literal_set, {}, tuning::kKeyFilterCost});
    }
  }
  for (const u32 variant : literals)
    assignments.push_back({{variant}, Engine::literal, Engine::literal, {}, tuning::kLiteralCost});
  return rest;
}

// Variants whose cores have about one length.
struct Band {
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
    describe_symbols();
  }

  void assign(std::span<const u32> members, std::vector<Assignment>& assignments) {
    constexpr u32 kLengthBits = 5;                // Significant ones.
    std::map<u32, std::map<u32, Band>> families;  // By words, then by the core's length.
    for (const u32 variant : members) {
      const u32 length = variants_.length(variant);
      const Digits::Core core = digits_.core_of(variants_[variant]);
      const u32 core_length = core.end - core.begin;
      const u32 dropped = subtract_to_zero(static_cast<u32>(std::bit_width(core_length)), kLengthBits);
      Band& band = families[scanned_words(length, common_.max_errors)][core_length >> dropped << dropped];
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
      std::vector<Band> bands;
      for (auto& [length, band] : by_length) bands.push_back(std::move(band));
      split(bands, assignments);
    }
  }

 private:
  void describe_symbols() {
    constexpr double kLeastMatchChance = 0.09;  // That of letters in words, which are far from independent.
    std::array<u32, 256> counts{};
    for (const u8 symbol : variants_.symbols()) ++counts[symbol];
    double pairs = 0;
    for (const double count : counts) {
      pairs += count * (count - 1);
      common_.symbols += count > 0 ? 1 : 0;
    }
    const auto size = static_cast<double>(variants_.symbols().size());
    common_.match_chance = variants_.is_dna() ? 0.25 : std::clamp(pairs / (size * size), kLeastMatchChance, 0.5);
  }

  // A group has the seeds of its shortest member, and each group is a pass over the text. This finds the best cuts.
  void split(std::span<const Band> bands, std::vector<Assignment>& assignments) {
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
      for (const Band& band : chosen)
        assignment.members.insert(assignment.members.end(), band.members.begin(), band.members.end());
      if (assignment.on_cpu == Engine::seed || assignment.on_gpu == Engine::seed)
        used_ += static_cast<std::uint64_t>(SeedTable::bytes_needed(assignment.seeds, assignment.members.size()));
    }
  }

  [[nodiscard]] GroupTraits traits_of(std::span<const Band> bands) const {
    GroupTraits group = common_;
    group.shortest = std::ranges::min_element(bands, {}, &Band::shortest)->shortest;
    group.shortest_core = bands.front().shortest_core;
    group.spread = 0;
    for (const Band& band : bands) {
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

  [[nodiscard]] Assignment choose(std::span<const Band> bands) const {
    const GroupTraits group = traits_of(bands);
    const auto is_allowed = [&](Engine engine) { return wish_.engine == Engine::automatic || wish_.engine == engine; };
    std::optional<SeedChoice> seeds;
    constexpr std::uint64_t kMostMaskBytes = 4 * kGiB;  // Suspects fetch their masks by 31-bit indices.
    if (is_allowed(Engine::seed) && masks_bytes(group) < kMostMaskBytes)
      seeds = choose_seeds(group, wish_.allowance, budget_, used_);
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

std::vector<Assignment> assign_engines(const Variants& variants, const SearchOptions& options,
                                       const MemoryBudget& budget, std::uint64_t used) {
  const Wish wish = parse_engine(options);
  std::vector<Assignment> assignments;
  std::vector<u32> rest;
  if (options.max_errors == 0 && wish.engine <= Engine::literal_set) {
    rest = assign_exact(variants, wish.engine, assignments);
  } else {
    for (u32 variant = 0; variant < variants.count(); ++variant) rest.push_back(variant);
  }
  if (!rest.empty()) ApproximatePlanner(variants, options, wish, budget, used).assign(rest, assignments);
  return assignments;
}

}  // namespace warpmatch
