// Building the automaton of core/automaton.hpp.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/automaton.hpp"
#include "plan/variants.hpp"

namespace warpmatch {

class Automaton {
 public:
  // What is known before any state is made.
  struct Sketch {
    // The members are plain, and have one folding.
    Sketch(const Variants& variants, std::vector<u32> members, std::size_t most_dense_states);
    [[nodiscard]] std::uint64_t bytes() const;

    std::vector<u32> sorted;  // By spelling.
    Folding folding;
    std::array<u8, 256> class_of{};
    u32 row_shift = 0;
    u32 states = 1;
    u32 dense_states = 1;
  };

  Automaton(const Variants& variants, const Sketch& sketch);

  // With what building holds.
  static std::uint64_t bytes_for(std::uint64_t states, std::uint64_t members, std::uint64_t dense_cells);

  [[nodiscard]] AutomatonView view() const {
    return view([](auto values) { return values.data(); }, spellings_);
  }
  // With each table where place(span) puts it.
  template <class Place>
  [[nodiscard]] AutomatonView view(Place place, const u8* spellings) const {
    return {place(std::span<const u8>(class_of_)),
            place(std::span(rows_)),
            place(std::span(children_)),
            place(std::span(classes_)),
            place(std::span(fallbacks_)),
            place(std::span(ends_)),
            place(std::span(first_outputs_)),
            place(std::span(outputs_)),
            place(std::span(leaps_)),
            spellings,
            dense_states_,
            row_shift_,
            folding_};
  }

 private:
  void link(u32 state, u32 failure);
  void find_leaps();

  std::array<u8, 256> class_of_;
  std::vector<u32> rows_;
  std::vector<u32> children_;
  std::vector<u8> classes_;
  std::vector<u32> fallbacks_;
  std::vector<u32> ends_;
  std::vector<u32> first_outputs_;
  std::vector<StateOutput> outputs_;
  std::vector<Leap> leaps_;
  const u8* spellings_;
  u32 dense_states_;
  u32 row_shift_;
  Folding folding_;
};

}  // namespace warpmatch
