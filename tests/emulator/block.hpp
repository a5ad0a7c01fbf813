// Runs one thread block on the host, with a fiber for each thread. Only one block runs at a time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace warpmatch::test {

constexpr unsigned kWarpLanes = 32;

// False if some threads were left waiting for others that never came.
bool run_block(unsigned threads, const std::function<void()>& body);

// The rest is called from the block's threads.
unsigned thread_in_block();
void synchronize_block();
// Waits for the whole warp, and returns what each lane brought.
const std::array<std::uint64_t, kWarpLanes>& exchange_in_warp(std::uint64_t value);

}  // namespace warpmatch::test
