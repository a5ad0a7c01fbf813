// A pass streams all of one string past a slice of the other, and meanwhile loads the slice of the pass after it, which
// may be of the next pair. A word is sent as soon as the pass before has returned its edge, so the chain never drains.
#include "host/driver.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "host/words.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch::array {
namespace {

struct Pass {
  std::string_view streamed{};
  std::string_view loaded{};
  std::size_t pair = 0;
  bool is_first = true;  // Of its pair.
  bool is_last = true;
};

// A word of a pass.
struct Place {
  std::size_t pass = 0;
  std::uint64_t word = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

class Job {
 public:
  Job(const Shape& shape, std::span<const Pair> pairs) : shape_(shape), layout_(shape) {
    for (const Pair& pair : pairs) add(pair);
  }

  std::vector<std::uint64_t> run(Link& link) {
    constexpr std::size_t kBatch = 1024;
    if (passes_.size() == 1) return costs_;
    link.reset();
    std::vector<Word> outgoing{layout_.greeting()};
    std::vector<Word> incoming(kBatch);
    std::deque<Word> awaited;
    std::size_t sent = 0;
    for (bool is_greeted = false; receiving_.pass < passes_.size();) {
      if (sent == outgoing.size()) outgoing.resize(sent = 0);
      while (outgoing.size() < kBatch && can_send()) outgoing.push_back(next_word());
      const Link::Moved moved = link.exchange(std::span(outgoing).subspan(sent), incoming);
      for (const Word word : std::span(outgoing).subspan(sent, moved.sent)) awaited.push_back(word);
      sent += moved.sent;
      for (const Word word : std::span(incoming).first(moved.received)) {
        if (awaited.empty() || !layout_.is_reply(awaited.front(), word)) {
          throw Error(ErrorKind::device,
                      "the chain returned a wrong word: it has fewer rows than was said, or a chip or link has failed");
        }
        awaited.pop_front();
        if (std::exchange(is_greeted, true)) take(layout_.edge_of(word));
      }
    }
    return costs_;
  }

 private:
  void add(const Pair& pair) {
    if (pair.left.empty() || pair.right.empty()) {
      costs_.push_back(pair.left.size() + pair.right.size());
      return;
    }
    if (const unsigned bits = letter_bits_for(pair); bits > shape_.letter_bits) {
      throw Error(ErrorKind::request, "pair " + std::to_string(costs_.size() + 1) + " needs letters of " +
                                          std::to_string(bits) + " bits, and the chain's have " +
                                          std::to_string(shape_.letter_bits));
    }
    const CodedPair& strings = strings_.emplace_back(coded(pair));
    std::string_view held = strings.held;
    for (std::uint64_t rows = shape_.first_rows(held.size()); !held.empty(); rows = shape_.all_rows()) {
      passes_.back().loaded = held.substr(0, rows);
      passes_.push_back({strings.streamed, {}, costs_.size(), held.size() == strings.held.size(), held.size() == rows});
      held.remove_prefix(rows);
    }
    costs_.push_back(strings.held.size());
    edges_.resize(std::max<std::size_t>(edges_.size(), shape_.words_for(strings.streamed.size())));
  }

  // The word that turns cannot load.
  [[nodiscard]] std::uint64_t words_of(const Pass& pass) const {
    return std::max<std::uint64_t>(shape_.words_for(pass.streamed.size()), pass.loaded.size() + 1);
  }

  [[nodiscard]] std::string_view letters_at(const Place& place) const {
    const std::string_view streamed = passes_[place.pass].streamed;
    return streamed.substr(std::min<std::size_t>(place.word * shape_.columns, streamed.size()), shape_.columns);
  }

  void advance(Place& place) const {
    if (++place.word == words_of(passes_[place.pass])) place = {place.pass + 1, 0};
  }

  [[nodiscard]] bool can_send() const {
    return sending_.pass < passes_.size() && (passes_[sending_.pass].is_first || letters_at(sending_).empty() ||
                                              receiving_ > Place{sending_.pass - 1, sending_.word});
  }

  Word next_word() {
    const Pass& pass = passes_[sending_.pass];
    const std::uint64_t at = sending_.word;
    const std::string_view letters = letters_at(sending_);
    const Edge edge = pass.is_first || letters.empty() ? layout_.top_edge() : edges_[at];
    advance(sending_);
    if (at < pass.loaded.size()) return layout_.pack(Order::load, pass.loaded[at], letters, edge);
    return layout_.pack(sending_.word == 0 ? Order::turn : Order::step, 0, letters, edge);
  }

  void take(Edge edge) {
    const Pass& pass = passes_[receiving_.pass];
    if (const std::size_t columns = letters_at(receiving_).size(); columns > 0) {
      edges_[receiving_.word] = edge;
      if (pass.is_last) costs_[pass.pair] += static_cast<std::uint64_t>(edge.climb(columns));
    }
    advance(receiving_);
  }

  Shape shape_;
  WordLayout layout_;
  std::deque<CodedPair> strings_;
  std::vector<Pass> passes_{Pass{}};  // The first only loads.
  std::vector<Edge> edges_;           // Words come back in order, so all passes can share them.
  std::vector<std::uint64_t> costs_;
  Place sending_;
  Place receiving_;
};

}  // namespace

std::vector<std::uint64_t> distances(Link& link, const Shape& shape, std::span<const Pair> pairs) {
  if (shape.all_rows() == 0 || !WordLayout::fits(shape)) throw Error(ErrorKind::request, "no chain has that shape");
  return Job(shape, pairs).run(link);
}

}  // namespace warpmatch::array
