#include "grep/record_set.hpp"

#include <array>
#include <bit>

#include "base/characters.hpp"
#include "base/limits.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::grep {

bool RecordSet::can_stand_in(const PatternList& patterns, const GrepOptions& options) {
  const SearchOptions& search = options.search;
  if (options.extent != Extent::record || search.max_errors > 0 || search.alphabet == Alphabet::dna) return false;
  // What a scan refuses is left to it.
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < patterns.size(); ++index) {
    const std::size_t size = patterns.text(index).size();
    if (patterns.ignores_case(index) || size > kMaxPatternLength || (bytes += size + 1) > kMaxPatternBytes)
      return false;
  }
  return search.alphabet == Alphabet::bytes || patterns.is_utf8();
}

RecordSet::RecordSet(PatternList patterns, const SearchOptions& options)
    : ignores_case_(options.ignore_case), is_utf8_(options.alphabet == Alphabet::utf8) {
  const std::size_t size = std::bit_ceil((2 * patterns.size()) + 1);
  MemoryBudget(options.resources.max_memory).require(size * sizeof(Entry), "the patterns' table");
  entries_.assign(size, {});
  if (ignores_case_) {
    std::string room;
    for (std::size_t index = 0; index < patterns.size(); ++index) keys_.add(canonical(patterns.text(index), room));
  } else {
    keys_ = std::move(patterns);
  }
  std::array<std::uint64_t, tuning::kLookupsAtOnce> hashes{};
  for (std::size_t first = 0; first < keys_.size(); first += hashes.size()) {
    const std::size_t count = std::min(hashes.size(), keys_.size() - first);
    for (std::size_t i = 0; i < count; ++i) hashes[i] = hash_ahead(keys_.text(first + i));
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view key = keys_.text(first + i);
      entries_[place_of(key, hashes[i])] = {static_cast<std::uint32_t>(hashes[i] >> 32),
                                            static_cast<std::uint32_t>(first + i + 1)};
      longest_ = std::max(longest_, key.size() * (ignores_case_ ? kLongestCodePoint : 1));
    }
  }
}

std::string_view RecordSet::canonical(std::string_view text, std::string& room) const {
  if (!ignores_case_) return text;
  room.clear();
  while (!text.empty()) {
    const Decoded decoded = is_utf8_ && static_cast<std::uint8_t>(text.front()) >= 0x80 ? decode_utf8(text) : Decoded{};
    if (decoded.length == 0) {
      room += to_upper(text.front());
    } else {
      std::array<char, kLongestCodePoint> bytes{};
      room.append(bytes.data(), write_utf8(bytes.data(), fold_case(decoded.code_point)));
      room.back() = to_upper(room.back());  // The Kelvin sign folds to k.
    }
    text.remove_prefix(std::max<std::size_t>(decoded.length, 1));
  }
  return room;
}

std::uint64_t RecordSet::hash_ahead(std::string_view key) const {
  const std::uint64_t hash = std::hash<std::string_view>()(key);
  __builtin_prefetch(&entries_[hash & (entries_.size() - 1)]);
  return hash;
}

std::size_t RecordSet::place_of(std::string_view key, std::uint64_t hash) const {
  for (std::size_t place = hash;; ++place) {
    place &= entries_.size() - 1;
    const Entry entry = entries_[place];
    if (entry.pattern == 0 || (entry.tag == hash >> 32 && keys_.text(entry.pattern - 1) == key)) return place;
  }
}

void RecordSet::select(const Records& records, std::string_view text, bool needs_matches, Selection& selection) const {
  struct Lookup {
    WholeRecord record;
    std::string_view key;
    std::uint64_t hash = 0;
    std::string room;
  };
  std::array<Lookup, tuning::kLookupsAtOnce> batch;
  for (std::size_t next = 0; next < records.size();) {
    std::size_t count = 0;
    while (count < batch.size() && next < records.size()) {
      Lookup& lookup = batch[count];
      lookup.record = records.at(next);
      next = lookup.record.stored.end;
      if (lookup.record.text.size() > longest_) continue;
      lookup.key = canonical(lookup.record.text.in(text), lookup.room);
      lookup.hash = hash_ahead(lookup.key);
      ++count;
    }
    for (const Lookup& lookup : std::span(batch).first(count)) {
      if (entries_[place_of(lookup.key, lookup.hash)].pattern == 0) continue;
      if (needs_matches && !lookup.key.empty()) selection.matches.push_back(lookup.record.text);
      selection.records.push_back({lookup.record.stored, selection.matches.size()});
    }
  }
}

std::string RecordSet::explain() const {
  return formatted("engine: a hash table of {} whole records, in {} KiB\n", keys_.size(),
                   divide_up(std::span(entries_).size_bytes(), kKiB));
}

}  // namespace warpmatch::grep
