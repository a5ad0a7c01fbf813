// The rows of designs.txt, each compiled by Verilator.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "host/link.hpp"
#include "host/shape.hpp"

namespace warpmatch::array {

// One wm_chain.
class Circuit {
 public:
  struct Inputs {
    bool reset = false;
    bool in_valid = false;
    Word in_word = 0;
    bool out_ready = false;
  };
  struct Outputs {
    bool in_ready = false;
    bool out_valid = false;
    Word out_word = 0;
  };

  virtual ~Circuit() = default;
  // The outputs after a rising edge. They come from registers, so they hold until the next.
  virtual Outputs clock(const Inputs& inputs) = 0;
};

struct Design {
  std::string_view name;
  Shape shape;
  // Its registers and memories start with noise from the seed.
  std::unique_ptr<Circuit> (*power_up)(std::uint64_t seed);
};

std::span<const Design> designs();
// Throws if there is none.
const Design& design_named(std::string_view name);

}  // namespace warpmatch::array
