// The part of Program that prepares and launches the exact engines.
#include <algorithm>

#include "gpu/engines.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::gpu {

// A pass for each kMostLiterals.
Program::Launcher Program::prepare(const LiteralTable& table, Kernels kernels, Stream& /*stream*/) {
  return [&table, kernels = std::vector(kernels.begin(), kernels.end())](const Scan& scan, Lane& lane) {
    for (std::span rest(table.entries); !rest.empty();) {
      const auto pass = rest.first(std::min<std::size_t>(rest.size(), LiteralJob::kMostLiterals));
      rest = rest.subspan(pass.size());
      LiteralJob job{.scan = scan, .first_key = ~0U, .last_key = 0, .literals = {}};
      for (std::size_t i = 0; i < pass.size(); ++i) {
        const Literal& literal = job.literals[i] = pass[i].literal;
        job.first_key = std::min(job.first_key, subtract_to_zero(scan.range.from + 1, literal.key_reach));
        job.last_key = std::max(job.last_key, subtract_to_zero(scan.range.to + 1, literal.key_reach));
      }
      const Kernel& kernel = rest.empty() ? kernels.back() : kernels.front();
      const u32 length = job.last_key - job.first_key + kBlockBytes;  // Blocks begin at an aligned offset.
      lane.stream.launch(kernel, divide_up(length, kernel.threads * kBlockBytes), &job);
    }
  };
}

Program::Launcher Program::prepare(const SetTable& table, Kernels kernels, Stream& stream) {
  const Properties& properties = device_.properties();
  const auto [shape, is_shared] = filter_shape(table, properties);
  const KeyFilter filter(table.variants, table.members, shape, table.workshop);
  LiteralSetJob common{};
  common.filter = filter.view();
  common.filter.words = upload<u32>(filter.words, stream);
  common.filter_words = static_cast<u32>(shape.words);
  common.trie = table.trie.view();
  common.trie.nodes = upload<TrieNode>(table.trie.nodes, stream);
  common.trie.rows = upload<unsigned short>(table.trie.rows, stream);
  common.trie.first_outputs = upload<u32>(table.trie.first_outputs, stream);
  common.trie.outputs = upload<u32>(table.trie.outputs, stream);
  common.trie.spellings = patterns_.spellings;
  common.rounds_per_tile = kWarpSize * LiteralSetJob::kLaneBytes / tuning::kBytesPerRound;
  common.group_bit = u64{1} << (launchers_.size() % 64);

  Kernel kernel = kernels[0];
  kernel.shared_bytes =
      static_cast<unsigned>(((is_shared ? shape.words : 0) + queue_words(kernel.threads)) * sizeof(u32));
  const Fallback& fallback = *table.fallback;
  const auto automata = std::make_shared<LazyLauncher>();

  return [=, this, &fallback, processors = properties.processors](const Scan& scan, Lane& lane) {
    LiteralSetJob job = common;
    job.scan = scan;
    job.first_start = subtract_to_zero(scan.range.from + 1, fallback.longest());
    job.last_start = subtract_to_zero(scan.range.to + 1, fallback.shortest());
    const u32 length = subtract_to_zero(job.last_start, job.first_start);
    const unsigned blocks = blocks_for(length, tuning::kKeyFilterBytesPerBlock, processors);
    const u32 bytes_per_warp = length / (blocks * kernel.threads / kWarpSize);
    u64 rounds = tuning::kRoundsInAdvance +
                 (fallback.longest() / (kWarpSize * kWordBytes) * LiteralSetJob::kRoundsPerComparison) +
                 (bytes_per_warp / tuning::kBytesPerRound / tuning::kAdvancedShare);
    // Until the automata are worth building, each attempt gets four times the rounds of the last.
    if ((lane.retry.lost & job.group_bit) != 0) {
      constexpr u64 kMostRounds = u64{1} << 30;
      rounds = std::min(rounds << std::min(2 * lane.retry.attempts, 30U), kMostRounds);
      if (rounds == kMostRounds || !fallback.tolerates(rounds / 4 * tuning::kStepsPerRound)) {
        const std::lock_guard lock(automata->mutex);
        if (!automata->launcher) automata->launcher = prepare_automata(fallback, true, lane.stream);
        return automata->launcher(scan, lane);
      }
    }
    job.rounds_in_advance = static_cast<int>(rounds);
    lane.stream.launch(kernel, blocks, &job);
  };
}

Program::Launcher Program::prepare(const AutomatonTable& table, Kernels /*kernels*/, Stream& stream) {
  return prepare_automata(*table.fallback, false, stream);
}

Program::Launcher Program::prepare_automata(const Fallback& fallback, bool takes_over, Stream& stream) {
  std::vector<AutomatonView> views;
  for (const Automaton& automaton : fallback.automata())
    views.push_back(automaton.view([&](auto values) { return upload(values, stream); }, patterns_.spellings));
  const Properties& properties = device_.properties();
  const KernelSpec spec = automaton_kernel(properties);
  const Kernel kernel{device_.function(spec), spec.threads};
  const u32 wanted_threads = properties.processors * properties.threads_per_processor;
  const u32 least_stretch =
      std::max(tuning::kLeastAutomatonStretch, fallback.longest() / tuning::kAutomatonWarmUpsPerStretch);

  return [=, longest = fallback.longest()](const Scan& scan, Lane& lane) {
    const u32 length = scan.range.to - scan.range.from;
    const u32 stretch = round_up(std::max(length / wanted_threads, least_stretch), kLeapBytes);
    const u32 stretches = divide_up(length + kLeapBytes, stretch);  // They begin at an aligned address.
    const u32 lanes =
        std::clamp(divide_up(stretches, wanted_threads / kWarpSize / 2), tuning::kLeastAutomatonLanes, kWarpSize);
    for (u32 given_way = takes_over ? length : 0; const AutomatonView& view : views) {
      AutomatonJob job{scan, view, longest, stretch, lanes, std::exchange(given_way, 0)};
      lane.stream.launch(kernel, blocks_for(stretches, u64{kernel.threads} / kWarpSize * lanes, ~0U), &job);
    }
  };
}

Program::Launcher Program::prepare(const TextbookTable& table, Kernels kernels, Stream& stream) {
  TextbookView view = table.view();
  view.members = upload<u32>(table.members, stream);
  view.rows = upload<u32>(table.rows, stream);
  view.first_outputs = upload<u32>(table.first_outputs, stream);
  view.next_outputs = upload<u32>(table.next_outputs, stream);
  const bool skips = table.method == Textbook::horspool || table.method == Textbook::quick_search;
  return [=, longest = table.longest, kernel = kernels[0]](const Scan& scan, Lane& lane) {
    TextbookJob job{scan, view, subtract_to_zero(scan.range.from + 1, longest), skips ? tuning::kTextbookStretch : 1};
    lane.stream.launch(kernel, blocks_for(scan.range.to - job.first_start, u64{job.stretch} * kernel.threads, ~0U),
                       &job);
  };
}

}  // namespace warpmatch::gpu
