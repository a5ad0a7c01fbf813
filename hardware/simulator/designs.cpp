#include "simulator/designs.hpp"

#include "simulator/verilated_circuit.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch::array {

std::unique_ptr<VerilatedContext> noisy_context(std::uint64_t seed) {
  constexpr int kRandomBits = 2;
  constexpr std::uint64_t kSeeds = 1U << 30;  // To Verilator, a seed of 0 means any.
  auto context = std::make_unique<VerilatedContext>();
  context->threads(1);
  context->randReset(kRandomBits);
  context->randSeed(static_cast<int>((seed % kSeeds) + 1));
  return context;
}

const Design& design_named(std::string_view name) {
  std::string names;
  for (const Design& design : designs()) {
    if (design.name == name) return design;
    names.append(names.empty() ? "" : ", ").append(design.name);
  }
  throw Error(ErrorKind::request, "there is no design '" + escape(name) + "'; there are " + names);
}

}  // namespace warpmatch::array
