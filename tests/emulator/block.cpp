// Only a fiber's first switch uses ucontext, whose system calls would take most of the time.
#undef _FORTIFY_SOURCE  // It refuses to jump to another stack.
#include "emulator/block.hpp"

#include <ucontext.h>

#include <algorithm>
#include <csetjmp>
#include <deque>
#include <vector>

namespace warpmatch::test {
namespace {

#ifdef WM_UNSEEN_JUMPS  // A sanitiser takes a jump to another stack for a fault, or is very slow at it.
using Place = void* [5];
#define WM_SAVE(place) __builtin_setjmp(place)
#define WM_GO_TO(place) __builtin_longjmp(place, 1)
#else
using Place = std::jmp_buf;
#define WM_SAVE(place) _setjmp(place)
#define WM_GO_TO(place) _longjmp(place, 1)
#endif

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
  Place place{};
  std::array<char, std::size_t{128} << 10> stack{};
  bool is_done = true;
  bool is_waiting = false;  // For a block, at its place.
};

struct Block {
  Place scheduler{};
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

__attribute__((noinline)) void go_to(Place& place) { WM_GO_TO(place); }

__attribute__((noinline)) void jump(Place& from, Place& to) {
  if (WM_SAVE(from) == 0) go_to(to);
}

void wait_at(Barrier& barrier, unsigned members) {
  block.has_moved = true;
  const unsigned generation = barrier.generation;
  if (++barrier.arrived == members) barrier = {0, generation + 1};
  while (barrier.generation == generation) jump(block.fibers[block.current].place, block.scheduler);
}

void run_fiber() {
  for (Fiber& fiber = block.fibers[block.current];; fiber.is_done = fiber.is_waiting = block.has_moved = true) {
    jump(fiber.place, block.scheduler);
    fiber.is_waiting = false;
    (*block.body)();
  }
}

// A new fiber, or one that a hung block left behind, is started afresh.
void prepare(unsigned thread) {
  Fiber& fiber = block.fibers[block.current = thread];
  fiber.is_done = false;
  if (fiber.is_waiting) return;
  ucontext_t context{};
  getcontext(&context);
  context.uc_stack = {.ss_sp = fiber.stack.data(), .ss_flags = 0, .ss_size = fiber.stack.size()};
  makecontext(&context, run_fiber, 0);
  if (WM_SAVE(block.scheduler) == 0) setcontext(&context);
}

void resume(unsigned thread) {
  block.current = thread;
  if (!block.fibers[thread].is_done) jump(block.scheduler, block.fibers[thread].place);
}

}  // namespace

bool run_block(unsigned threads, const std::function<void()>& body) {
  if (block.fibers.size() < threads) block.fibers.resize(threads);
  block.warps.assign((threads + kWarpLanes - 1) / kWarpLanes, {});
  block.barrier = {};
  block.body = &body;
  block.threads = threads;
  block.runs_backwards = !block.runs_backwards;  // A missing barrier shows in one order or the other.
  for (unsigned thread = 0; thread < threads; ++thread) prepare(thread);
  for (block.has_moved = true; block.has_moved;) {
    block.has_moved = false;
    for (unsigned i = 0; i < threads; ++i) resume(block.runs_backwards ? threads - 1 - i : i);
  }
  return std::all_of(block.fibers.begin(), block.fibers.begin() + threads,
                     [](const Fiber& fiber) { return fiber.is_done; });
}

unsigned thread_in_block() { return block.current; }

void synchronize_block() { wait_at(block.barrier, block.threads); }

const std::array<std::uint64_t, kWarpLanes>& exchange_in_warp(std::uint64_t value) {
  Warp& warp = block.warps[block.current / kWarpLanes];
  auto& values = warp.values[warp.barrier.generation % 2];
  values[block.current % kWarpLanes] = value;
  wait_at(warp.barrier, kWarpLanes);
  return values;
}

}  // namespace warpmatch::test
