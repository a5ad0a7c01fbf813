// A class that Verilator wrote, as a Circuit.
#pragma once

#include <verilated.h>

#include "simulator/designs.hpp"

namespace warpmatch::array {

std::unique_ptr<VerilatedContext> noisy_context(std::uint64_t seed);

template <class Model>
class VerilatedCircuit final : public Circuit {
 public:
  explicit VerilatedCircuit(std::uint64_t seed) : context_(noisy_context(seed)), model_(context_.get()) {}
  // A model takes its leave of whichever context the thread used last.
  ~VerilatedCircuit() override { Verilated::threadContextp(context_.get()); }

  static std::unique_ptr<Circuit> power_up(std::uint64_t seed) { return std::make_unique<VerilatedCircuit>(seed); }

  Outputs clock(const Inputs& inputs) override {
    model_.reset = inputs.reset;
    model_.in_valid = inputs.in_valid;
    model_.in_word = inputs.in_word;
    model_.out_ready = inputs.out_ready;
    for (const bool level : {false, true}) {
      model_.clock = level;
      model_.eval();
    }
    return {model_.in_ready != 0, model_.out_valid != 0, model_.out_word};
  }

 private:
  std::unique_ptr<VerilatedContext> context_;
  Model model_;
};

}  // namespace warpmatch::array
