// One long table as a blocked wavefront. Each strip follows the one above it a block behind, so the blocks of an
// anti-diagonal run at once, and the one edge is rewritten in place. More strips are under way than there are threads:
// a thread that catches up takes another strip, so a slow core holds nobody back.
//
// A cell is alive if its cost and the gap to the last diagonal are within the limit. Along a row that sum falls up to
// the last diagonal and then rises, and down a diagonal it never falls: so a strip needs only the columns from the
// first live cell above it to the diagonal of the last.
#include <algorithm>
#include <atomic>
#include <thread>

#include "base/isa.hpp"
#include "base/parallel.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sweep.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include <hwy/cache_control.h>

#include "cpu/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

// What a strip tells the one below it. Places are in words of columns.
struct alignas(kCacheLine) Handover {
  static constexpr u32 kFinished = ~0U;

  std::atomic<u32> written = 0;
  std::atomic<u32> awaited = 1;  // By the strip below.
  u32 first = 0;                 // These two hold once anything is written,
  i64 first_cost = 0;
  u32 end = 0;  // and this once all is.
};

// A place on the edge above a strip.
struct Cursor {
  void pass(Steps<u32> steps) {
    cost += std::popcount(steps.plus) - std::popcount(steps.minus);
    ++word;
  }
  // Columns to the last diagonal; negative beyond it.
  [[nodiscard]] i64 gap() const { return goal - (i64{word} * kCellsPerWord); }
  [[nodiscard]] bool is_dead(u32 limit) const { return cost + std::abs(gap()) > limit; }

  u32 word;
  i64 cost;
  i64 goal;
};

template <class AnyStrip>
class Wavefront {
 public:
  Wavefront(const Codes& codes, Sweep& job, unsigned threads)
      : codes_(codes),
        job_(job),
        words_(divide_up(job.pad + job.columns.size, kCellsPerWord)),
        strips_((job.pad + job.rows.size) / kStripRows),
        stride_(std::clamp(job.width() / kCellsPerWord / (tuning::kStridesPerThread * threads), kBlockWords,
                           tuning::kLongestStride)),
        handovers_(strips_ + 1),
        slots_(threads == 1 ? 1 : threads * tuning::kStripsPerThread) {
    job.edge.assign(words_ + kLagWords + kBlockWords, {~0U, 0});
    handovers_.front().written = Handover::kFinished;
  }

  void work() {
    constexpr unsigned kSpins = 2048;
    try {
      for (unsigned tries = 0; oldest_ < strips_ && !is_over_;) {
        tries = advance_any() ? 0 : tries + 1;
        if (tries == 0) stop_if_asked();
        tries < kSpins ? hwy::Pause() : std::this_thread::yield();
      }
    } catch (...) {
      is_over_ = true;
      throw;
    }
  }

 private:
  // A strip that is under way.
  struct alignas(kCacheLine) Slot {
    std::atomic<bool> is_taken = false;
    alignas(kCacheLine) u32 index = ~0U;
    bool has_begun = false;
    u32 needed_end = 0;
    Cursor cursor{};
    AnyStrip strip;
  };

  // Takes the highest strip that can go on, as far as it can.
  bool advance_any() {
    const u32 oldest = oldest_;
    for (u32 index = oldest; index < std::min<std::size_t>(strips_, oldest + slots_.size()); ++index) {
      Slot& slot = slots_[index % slots_.size()];
      if (slot.is_taken) continue;
      const u32 written = handovers_[index].written;
      if (written == 0) break;
      if (written < handovers_[index].awaited || slot.is_taken.exchange(true)) continue;
      if (index >= oldest_ && !is_over_ && (has_begun(slot, index) || begin(slot))) advance(slot);
      slot.is_taken = false;
      return true;
    }
    return false;
  }

  bool has_begun(Slot& slot, u32 index) const {
    if (std::exchange(slot.index, index) == index) return slot.has_begun;
    slot.cursor = {handovers_[index].first, handovers_[index].first_cost,
                   (i64{index} * kStripRows) + job_.last_diagonal};
    slot.needed_end = words_;
    return slot.has_begun = false;
  }

  // The band died somewhere in the strip above this one. The next band's width comes from that row, so it is
  // interpolated from the cost that the last diagonal has reached.
  [[nodiscard]] u32 row_of_death(u32 strip, i64 cost) const {
    const u32 row = subtract_to_zero(strip * kStripRows, job_.pad);
    const i64 gap = std::min<i64>(std::abs(job_.last_diagonal), job_.limit);
    return std::max(subtract_to_zero(row, kStripRows), static_cast<u32>(row * (job_.limit - gap) / (cost - gap)));
  }

  // Looks for the word that holds the first live cell above a strip.
  bool begin(Slot& slot) {
    Handover& above = handovers_[slot.index];
    Cursor& cursor = slot.cursor;
    for (const u32 written = above.written; cursor.gap() >= kCellsPerWord;) {
      if (written <= cursor.word) {
        above.awaited = cursor.word + stride_;
        return false;
      }
      Cursor next = cursor;
      next.pass(job_.edge[cursor.word]);
      if (!next.is_dead(job_.limit)) break;
      cursor = next;
    }
    if (cursor.cost - cursor.gap() > job_.limit) {
      job_.dead_row = row_of_death(slot.index, cursor.cost - cursor.gap());
      is_over_ = true;
      return false;
    }
    Handover& own = handovers_[slot.index + 1];
    own.first = cursor.word;
    own.first_cost = cursor.cost + kStripRows;
    own.end = words_;
    slot.strip.begin(codes_, job_.course_of(job_.rows), slot.index * kStripRows);
    return slot.has_begun = true;
  }

  void advance(Slot& slot) {
    Handover& above = handovers_[slot.index];
    Handover& own = handovers_[slot.index + 1];
    Cursor& cursor = slot.cursor;
    std::array<Steps<u32>, kBlockWords> block{};
    u32 written = 0;
    for (u32 word = cursor.word; word < own.end + kLagWords; word += kBlockWords) {
      if (written < word + kBlockWords && (written = above.written) < word + kBlockWords) {
        above.awaited = word + stride_;
        return;
      }
      // Another core has written it.
      for (u32 ahead = word + (2 * kBlockWords); ahead < word + (3 * kBlockWords);
           ahead += kCacheLine / sizeof(block[0])) {
        if (ahead + kBlockWords < std::min(written, words_)) __builtin_prefetch(&job_.edge[ahead], 1);
      }
      for (Steps<u32>& steps : block) {
        cursor.pass(steps = job_.edge[cursor.word]);
        if (cursor.gap() <= 0 && cursor.is_dead(job_.limit))
          slot.needed_end = std::min(slot.needed_end, cursor.word + (kStripRows / kCellsPerWord));
      }
      // Ending before the strip above would leave its differences on the edge.
      if (written == Handover::kFinished) own.end = std::max(slot.needed_end, above.end);
      const u32 count = std::min(kBlockWords, subtract_to_zero(own.end + kLagWords, word));
      if (count == 0) break;
      slot.strip.advance(codes_, job_.course_of(job_.columns), word * kCellsPerWord, std::span(block).first(count));
      for (u32 at = subtract_to_zero(own.first + kLagWords, word); at < count; ++at)
        job_.edge[word + at - kLagWords] = block[at];
      own.written.store(subtract_to_zero(word + count, kLagWords), std::memory_order_release);
    }
    oldest_ = slot.index + 1;
    own.written = Handover::kFinished;
  }

  const Codes& codes_;
  Sweep& job_;
  const u32 words_;
  const u32 strips_;
  const u32 stride_;                 // The words that a strip waits for before it is worth taking up again.
  std::vector<Handover> handovers_;  // The first stands for the table's top.
  std::vector<Slot> slots_;
  alignas(kCacheLine) std::atomic<u32> oldest_ = 0;  // Strips finish in order.
  std::atomic<bool> is_over_ = false;
};

template <bool kIndel, u32 kPlanes>
void sweep_as(const Codes& codes, Sweep& job, unsigned threads) {
  Wavefront<Strip<kIndel, kPlanes>> wavefront(codes, job, threads);
  for_each_part(threads, threads, [&](std::size_t) { wavefront.work(); });
}

template <bool kIndel>
auto sweep_for(u32 planes) {
  return planes == 2 ? sweep_as<kIndel, 2> : planes == 3 ? sweep_as<kIndel, 3> : sweep_as<kIndel, 0>;
}

void sweep_strips(const Codes& codes, Sweep& job, unsigned threads) {
  const u32 strips = divide_up(job.rows.size, kStripRows);
  job.pad = (strips * kStripRows) - job.rows.size;
  job.dead_row.reset();
  // No more threads help than strips fit in the band.
  threads = std::min({threads, strips, 1 + (job.width() / (kStripRows + kSliceBits + kBlockColumns))});
  (codes.is_indel() ? sweep_for<true>(codes.planes) : sweep_for<false>(codes.planes))(codes, job, threads);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::sweep(const Codes& codes, Sweep& job, unsigned threads) { WM_DISPATCH(sweep_strips)(codes, job, threads); }
}  // namespace warpmatch
#endif
