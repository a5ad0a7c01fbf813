// A most-significant-digit radix sort whose buckets become the nodes. Its first digit is the root's number.
#include "plan/trie.hpp"

#include <atomic>
#include <bit>
#include <mutex>
#include <numeric>

namespace warpmatch {
namespace {

constexpr u32 kMostNarrowChildren = 8;
constexpr std::size_t kNodeBytes = sizeof(TrieNode) + sizeof(u32);

constexpr u32 kMark = 1U << 31;  // On a cased variant, as it stands in the first trie.

// Items sort into a node's variants, its marks, and then its children by their bytes.
constexpr u32 kMarkDigit = 1;
constexpr u32 kFirstByteDigit = 2;

struct Item {
  u32 digit;
  u32 spelling;
  u32 length;
  u32 variant;
};

// The items [first, last) agree on their first `depth` bytes, and make up a node and all below it.
struct Subtrie {
  u32 node;
  u32 first;
  u32 last;
  u32 depth;
};

// What the threads share.
struct Site {
  Trie& trie;
  const Workshop& workshop;
  HugeVector<Item> items;
  std::atomic<u32> nodes;
  std::atomic<u32> cells = 1;
  std::mutex mutex{};
  std::vector<Subtrie> deferred{};
};

// Builds some subtries in memory of its own, and then moves them into the trie.
class Grower {
 public:
  explicit Grower(Site& site) : site_(site), spellings_(site.trie.shape.spellings) {}

  // The items [first, last) have the roots [first_root, first_root + count) for their digits.
  void grow_roots(u32 first, u32 last, u32 first_root, u32 count) {
    sort(items(first, last), first_root, count);
    std::fill_n(&site_.trie.nodes[first_root], count, TrieNode{});
    std::vector<Subtrie> roots;
    for (u32 next = first; first < last; first = next) {
      while (next < last && site_.items[next].digit == site_.items[first].digit) ++next;
      roots.push_back({site_.items[first].digit, first, next, 0});
    }
    grow(roots);
  }

  void grow(std::span<const Subtrie> tops) {
    constexpr u32 kAhead = 16;
    nodes_.resize(tops.size());
    first_outputs_.resize(tops.size());
    for (u32 index = 0, fetched = tops.empty() ? 0 : tops.front().first; index < tops.size(); ++index) {
      for (; fetched < std::min(tops[index].last + kAhead, tops.back().last); ++fetched)
        __builtin_prefetch(spellings_ + site_.items[fetched].spelling);
      for (split({index, tops[index].first, tops[index].last, tops[index].depth}); !pending_.empty();) {
        const Subtrie subtrie = pending_.back();
        pending_.pop_back();
        split(subtrie);
      }
    }
    move_in(tops);
  }

 private:
  std::span<Item> items(u32 first, u32 last) { return std::span(site_.items).subspan(first, last - first); }

  void sort(std::span<Item> some, u32 least_digit, u32 digits) {
    if (some.size() <= digits / 8) {
      std::ranges::sort(some, {}, &Item::digit);
      return;
    }
    places_.assign(digits, 0);
    for (const Item& item : some) ++places_[item.digit - least_digit];
    std::exclusive_scan(places_.begin(), places_.end(), places_.begin(), 0U);
    unsorted_.assign(some.begin(), some.end());
    for (const Item& item : unsorted_) some[places_[item.digit - least_digit]++] = item;
  }

  // It looks a doubling distance ahead, so that bytes which only most items share are not read again at every level.
  [[nodiscard]] u32 common_length(std::span<const Item> some, u32 depth) const {
    u32 common = some.front().length;
    for (u32 reach = kWordBytes; some.size() > 1 && depth < common; depth += reach, reach *= 2) {
      for (const Item& item : some.subspan(1)) {
        common = std::min(common, item.length);
        for (u32 at = depth; at < std::min(common, depth + reach); at += kWordBytes) {
          const u64 differences =
              load_word(spellings_ + item.spelling + at) ^ load_word(spellings_ + some.front().spelling + at);
          if (differences != 0) common = std::min(common, at + first_byte_index(differences));
        }
      }
    }
    return common;
  }

  void split(Subtrie subtrie) {
    const std::span<Item> some = items(subtrie.first, subtrie.last);
    const u32 depth = common_length(some, subtrie.depth);
    TrieNode node{};
    node.length = depth - subtrie.depth;
    node.spelling = some.front().spelling + subtrie.depth;
    node.label = load_word(spellings_ + node.spelling) & first_bytes(kStepBytes);
    u32 marks = 0;
    for (Item& item : some) {
      item.digit = item.length > depth ? kFirstByteDigit + spellings_[item.spelling + depth] : item.variant / kMark;
      node.ends += item.digit == 0 ? 1 : 0;
      marks += item.digit == kMarkDigit ? 1 : 0;
    }
    const u32 ended = node.ends + marks;
    if (node.ends < some.size()) sort(some, 0, kFirstByteDigit + 256);
    if (marks > 0) node.ends |= kCasedEnd;
    if (ended < some.size()) {
      // The children of a large node are left for all threads to share.
      branch(node, {0, subtrie.first + ended, subtrie.last, depth + 1},
             some.size() > tuning::kPatternsPerSlice ? deferred_ : pending_);
    }
    nodes_[subtrie.node] = node;
    first_outputs_[subtrie.node] = subtrie.first;
  }

  void branch(TrieNode& node, Subtrie rest, std::vector<Subtrie>& list) {
    node.children = static_cast<u32>(nodes_.size());
    u32 count = 0;
    for (u32 first = rest.first, next = first; first < rest.last; first = next) {
      while (next < rest.last && site_.items[next].digit == site_.items[first].digit) ++next;
      list.push_back({node.children + count++, first, next, rest.depth});
    }
    nodes_.resize(nodes_.size() + count);
    first_outputs_.resize(nodes_.size());

    const auto byte_of = [&](u32 rank) {
      return site_.items[list[list.size() - count + rank].first].digit - kFirstByteDigit;
    };
    if (count <= kMostNarrowChildren) {
      for (u32 rank = 0; rank < kMostNarrowChildren; ++rank)
        node.branches |= u64{byte_of(rank < count ? rank : 0)} << (8 * rank);
      return;
    }
    const auto row = static_cast<u32>(rows_.size());
    const u32 cells = byte_of(count - 1) + 1 - byte_of(0);
    rows_.resize(row + cells);
    for (u32 rank = 0; rank < count; ++rank)
      rows_[row + byte_of(rank) - byte_of(0)] = static_cast<unsigned short>(rank + 1);
    node.label |= kWideNode;
    node.branches = wide_branches(row, byte_of(0), cells);
  }

  void move_in(std::span<const Subtrie> tops) {
    Trie& trie = site_.trie;
    const auto own = static_cast<u32>(tops.size());
    const u32 shift = site_.nodes.fetch_add(static_cast<u32>(nodes_.size()) - own) - own;
    const u32 first_cell = site_.cells.fetch_add(static_cast<u32>(rows_.size()));
    site_.workshop.require((site_.items.size() * (sizeof(Item) + sizeof(u32))) + (site_.nodes * kNodeBytes) +
                           (site_.cells * sizeof(unsigned short)));
    std::ranges::copy(rows_, trie.rows.begin() + first_cell);
    for (u32 index = 0; index < nodes_.size(); ++index) {
      TrieNode node = nodes_[index];
      if (node.children != 0) node.children += shift;
      if ((node.label & kWideNode) != 0) node.branches += first_cell;
      const u32 place = index < own ? tops[index].node : index + shift;
      trie.nodes[place] = node;
      trie.first_outputs[place] = first_outputs_[index];
    }
    for (Subtrie& subtrie : deferred_) subtrie.node += shift;
    const std::lock_guard lock(site_.mutex);
    site_.deferred.insert(site_.deferred.end(), deferred_.begin(), deferred_.end());
  }

  Site& site_;
  const u8* spellings_;
  std::vector<TrieNode> nodes_;
  std::vector<u32> first_outputs_;
  std::vector<unsigned short> rows_;
  std::vector<Subtrie> pending_;
  std::vector<Subtrie> deferred_;
  std::vector<u32> places_;
  std::vector<Item> unsorted_;
};

// Parts the items by their roots, `roots_per_part` at a time. Returns where each part begins, and the last ends.
std::vector<u32> distribute(Site& site, const Variants& variants, std::span<const u32> members, u32 roots_per_part) {
  const TrieView& shape = site.trie.shape;
  const std::size_t parts = site.nodes / roots_per_part;
  const int part_shift = std::countr_zero(roots_per_part);
  const auto item_of = [&](u32 variant) {
    const bool is_mark = variant >= kMark;
    const u32 number = variant & ~kMark;
    const u32 spelling = is_mark ? variants.offsets()[number] : variants.spelling_offset(number);
    const u32 first_root = !is_mark && variants.is_cased(number) ? shape.cased_roots : 0;
    return Item{first_root + root_of(shape, load_word(shape.spellings + spelling)), spelling, variants.length(number),
                variant};
  };
  std::vector places(Workshop::slices_of(members.size()), std::vector<u32>(parts));
  site.workshop.in_slices(members.size(), [&](std::size_t slice, std::size_t first, std::size_t last) {
    for (; first < last; ++first) ++places[slice][item_of(members[first]).digit >> part_shift];
  });
  std::vector<u32> begins(parts + 1);
  for (std::size_t part = 0; part < parts; ++part) {
    u32& place = begins[part + 1] = begins[part];
    for (std::vector<u32>& of_slice : places) place += std::exchange(of_slice[part], place);
  }
  site.workshop.in_slices(members.size(), [&](std::size_t slice, std::size_t first, std::size_t last) {
    for (; first < last; ++first) {
      const Item item = item_of(members[first]);
      site.items[places[slice][item.digit >> part_shift]++] = item;
    }
  });
  return begins;
}

}  // namespace

Trie::Trie(const Variants& variants, std::span<const u32> members, u32 shortest, const Workshop& workshop) {
  std::vector<u32> with_marks;
  for (const u32 variant : members) {
    if (variants.is_cased(variant)) with_marks.push_back(variant | kMark);
  }
  const bool has_cased = !with_marks.empty();
  if (has_cased) {
    with_marks.insert(with_marks.end(), members.begin(), members.end());
    members = with_marks;
  }
  const std::size_t count = members.size();
  const auto slots = static_cast<u32>(std::bit_ceil(std::max(count, tuning::kLeastTrieRoots)));
  const u32 roots = std::max(std::min(slots, tuning::kAmpleTrieRoots), slots / 4);
  shape.spellings = variants.view().spellings;
  shape.key_mask = up_to_bytes(shortest);
  shape.root_shift = 64 - static_cast<u32>(std::countr_zero(roots));
  shape.cased_roots = has_cased ? roots : 0;
  shape.folding = variants.folding();

  const u32 all_roots = roots + shape.cased_roots;
  workshop.require((count * (sizeof(Item) + sizeof(u32))) + (all_roots * kNodeBytes));
  // These are bounds. Pages beyond what is used are never touched.
  nodes.resize(all_roots + (2 * count));
  first_outputs.resize(nodes.size());
  constexpr u32 kSpareCells = 3;  // So a word can be read from any cell.
  rows.resize(1 + kSpareCells + std::min((count / kMostNarrowChildren) * 256, std::size_t{~0U}));
  rows.front() = 0;
  Site site{.trie = *this, .workshop = workshop, .items = HugeVector<Item>(count), .nodes = all_roots};

  const u32 roots_per_part =
      std::min(all_roots, std::max(tuning::kTrieRootsPerPart, all_roots / tuning::kMostTrieParts));
  const std::vector<u32> begins = distribute(site, variants, members, roots_per_part);
  workshop.in_parallel(begins.size() - 1, [&](std::size_t part) {
    Grower(site).grow_roots(begins[part], begins[part + 1], static_cast<u32>(part) * roots_per_part, roots_per_part);
  });
  while (!site.deferred.empty()) {
    const std::vector<Subtrie> round = std::exchange(site.deferred, {});
    workshop.in_parallel(round.size(), [&](std::size_t index) { Grower(site).grow({&round[index], 1}); });
  }
  nodes.resize(site.nodes);
  first_outputs.resize(site.nodes);
  rows.resize(site.cells + kSpareCells);
  std::fill_n(&rows[site.cells], kSpareCells, 0);
  outputs.resize(count);
  workshop.in_slices(count, [&](std::size_t /*slice*/, std::size_t first, std::size_t last) {
    for (; first < last; ++first) outputs[first] = site.items[first].variant;
  });
}

std::uint64_t Trie::bytes() const {
  return (nodes.size() * kNodeBytes) + std::span(rows).size_bytes() + std::span(outputs).size_bytes();
}

TrieView Trie::view() const {
  TrieView view = shape;
  view.nodes = nodes.data();
  view.rows = rows.data();
  view.first_outputs = first_outputs.data();
  view.outputs = outputs.data();
  return view;
}

}  // namespace warpmatch
