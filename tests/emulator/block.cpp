#include "emulator/block.hpp"

#include <ucontext.h>

#include <algorithm>
#include <deque>
#include <vector>

namespace warpmatch::test {
namespace {

struct Barrier {
  unsigned arrived = 0;
  unsigned generation = 0;
};

struct Warp {
  Barrier barrier;
  // Lanes that leave a barrier first may write again before the others have read.
  std::array<std::array<std::uint64_t, kWarpLanes>, 2> values{};
};

struct Fiber {
  ucontext_t context{};
  std::array<char, std::size_t{128} << 10> stack{};
  bool is_done = false;
};

struct Block {
  ucontext_t scheduler{};
  std::deque<Fiber> fibers;
  std::vector<Warp> warps;
  Barrier barrier;
  const std::function<void()>* body = nullptr;
  unsigned threads = 0;
  unsigned current = 0;
  bool has_moved = false;
  bool runs_backwards = false;
};

Block block;

void wait_at(Barrier& barrier, unsigned members) {
  block.has_moved = true;
  const unsigned generation = barrier.generation;
  if (++barrier.arrived == members) barrier = {0, generation + 1};
  while (barrier.generation == generation) swapcontext(&block.fibers[block.current].context, &block.scheduler);
}

void run_fiber() {
  (*block.body)();
  block.fibers[block.current].is_done = block.has_moved = true;
}

void prepare(Fiber& fiber) {
  fiber.is_done = false;
  getcontext(&fiber.context);
  fiber.context.uc_stack = {.ss_sp = fiber.stack.data(), .ss_flags = 0, .ss_size = fiber.stack.size()};
  fiber.context.uc_link = &block.scheduler;
  makecontext(&fiber.context, run_fiber, 0);
}

void resume(unsigned thread) {
  block.current = thread;
  if (!block.fibers[thread].is_done) swapcontext(&block.scheduler, &block.fibers[thread].context);
}

}  // namespace

bool run_block(unsigned threads, const std::function<void()>& body) {
  block.fibers.resize(threads);
  block.warps.assign(threads / kWarpLanes, {});
  block.barrier = {};
  block.body = &body;
  block.threads = threads;
  block.runs_backwards = !block.runs_backwards;  // A missing barrier shows in one order or the other.
  std::ranges::for_each(block.fibers, prepare);
  for (block.has_moved = true; block.has_moved;) {
    block.has_moved = false;
    for (unsigned i = 0; i < threads; ++i) resume(block.runs_backwards ? threads - 1 - i : i);
  }
  return std::ranges::all_of(block.fibers, &Fiber::is_done);
}

unsigned thread_in_block() { return block.current; }

void synchronize_block() { wait_at(block.barrier, block.threads); }

std::array<std::uint64_t, kWarpLanes> exchange_in_warp(std::uint64_t value) {
  Warp& warp = block.warps[block.current / kWarpLanes];
  auto& values = warp.values[warp.barrier.generation % 2];
  values[block.current % kWarpLanes] = value;
  wait_at(warp.barrier, kWarpLanes);
  return values;
}

}  // namespace warpmatch::test
