#include "simulator/simulator.hpp"

#include "warpmatch/error.hpp"

namespace warpmatch::array {

Simulator::Simulator(const Design& design, std::size_t copies, Stalls stalls, std::uint64_t seed)
    : shape_(design.shape),
      stalls_(stalls),
      random_(seed),
      inputs_(copies),
      outputs_(copies),
      stalled_for_(copies + 1) {
  shape_.chips *= copies;
  while (circuits_.size() < copies) circuits_.push_back(design.power_up(random_()));
}

// One cycle of reset is enough, whatever is on the links. The next raises `in_ready`.
void Simulator::reset() {
  for (std::size_t copy = 0; copy < circuits_.size(); ++copy) {
    circuits_[copy]->clock({true, random_() % 2 == 0, random_(), random_() % 2 == 0});
    outputs_[copy] = circuits_[copy]->clock(inputs_[copy] = {});
  }
  cycles_ = still_for_ = 0;
}

Link::Moved Simulator::exchange(std::span<const Word> outgoing, std::span<Word> incoming) {
  // Well above the time that a word takes through a copy, in which it is on no link that is watched.
  const std::uint64_t patience = 100 + (2 * shape_.all_rows() / circuits_.size());
  while (still_for_ < patience) {
    const Moved moved = cycle(outgoing, incoming);
    if (moved.sent + moved.received > 0) return moved;
  }
  throw Error(ErrorKind::device,
              "the chain is silent: a chip was reset, or has other columns or letters than was said");
}

Link::Moved Simulator::cycle(std::span<const Word> outgoing, std::span<Word> incoming) {
  Moved moved;
  ++cycles_;
  ++still_for_;
  const std::size_t last = circuits_.size();
  for (std::size_t link = 0; link <= last; ++link) {
    const bool is_valid = link > 0 ? outputs_[link - 1].out_valid : !outgoing.empty();
    const bool is_ready = link < last ? outputs_[link].in_ready : !incoming.empty();
    const bool is_open = is_free(link);
    if (is_valid && is_ready) still_for_ = 0;
    const Word word = !is_valid || !is_open ? random_() : link > 0 ? outputs_[link - 1].out_word : outgoing.front();
    if (link > 0) inputs_[link - 1].out_ready = is_ready && is_open;
    if (link < last) inputs_[link] = {inputs_[link].reset, is_valid && is_open, word};
    if (!is_valid || !is_ready || !is_open) continue;
    if (link == 0) moved.sent = 1;
    if (link == last) incoming[moved.received++] = word;
  }
  for (std::size_t copy = 0; copy < last; ++copy) {
    outputs_[copy] = circuits_[copy]->clock(inputs_[copy]);
    inputs_[copy].reset = false;
  }
  return moved;
}

bool Simulator::is_free(std::size_t link) {
  std::uint64_t& left = stalled_for_[link];
  if (left > 0) return --left == 0;
  if (stalls_.odds > 0 && random_() % stalls_.odds == 0) left = 1 + (random_() % stalls_.longest);
  return left == 0;
}

}  // namespace warpmatch::array
