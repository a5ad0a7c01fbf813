// One long table as a blocked wavefront. Threads take strips in order, and each follows the one above it a block
// behind, so the blocks of an anti-diagonal run at once. The one edge is rewritten in place.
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

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sweep.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include <hwy/cache_control.h>

#include "cpu/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

Layers layers_of(const Codes& codes, const Segment& text, const Sweep& job, std::size_t size) {
  Layers layers{std::vector<u8>(size * divide_up(codes.planes, 8)), size};
  const u8* const symbols = codes.of(text);
  for (u32 layer = 0; layer * 8 < codes.planes; ++layer) {
    u8* const out = layers.bytes.data() + (layer * size) + job.pad;
    if (codes.shift() == 0) {
      std::memcpy(out, symbols, text.size);
    } else {
      for (std::size_t at = 0; at < text.size; ++at) out[at] = symbols[(at << codes.shift()) + layer];
    }
    if (job.is_reversed) std::reverse(out, out + text.size);
  }
  return layers;
}

// What a strip tells the one below it. Places are in words of columns.
struct alignas(kCacheLine) Handover {
  static constexpr u32 kFinished = ~0U - 1;
  static constexpr u32 kDead = ~0U;

  // Returns `written` once it is at least this.
  [[nodiscard]] u32 await(u32 words) const {
    constexpr unsigned kSpins = 64;
    for (unsigned tries = 0;; ++tries) {
      if (const u32 seen = written.load(std::memory_order_acquire); seen >= words) return seen;
      tries < kSpins ? hwy::Pause() : std::this_thread::yield();
    }
  }

  std::atomic<u32> written = 0;
  u32 first = 0;  // These two hold once anything is written,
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

class Wavefront {
 public:
  Wavefront(const Codes& codes, Sweep& job)
      : job_(job),
        planes_(codes.planes),
        words_(divide_up(job.pad + job.columns.size, kCellsPerWord)),
        rows_(layers_of(codes, job.rows, job, job.pad + job.rows.size)),
        columns_(layers_of(codes, job.columns, job, std::size_t{words_ + kSlack} * kCellsPerWord)),
        handovers_(1 + ((job.pad + job.rows.size) / kStripRows)) {
    job.edge.assign(words_ + kSlack, {~0U, 0});
    handovers_.front().written = Handover::kFinished;
  }

  // No more threads help than strips fit in the band.
  [[nodiscard]] unsigned useful_threads() const {
    const u64 lead = kStripRows + kSliceBits + kBlockColumns;
    return static_cast<unsigned>(std::min<u64>(1 + (std::min(job_.limit, job_.columns.size) / lead), strips()));
  }

  template <class AnyStrip>
  void work() {
    AnyStrip strip(planes_);
    for (u32 index = 0; (index = next_++) < strips();) {
      const bool is_alive = sweep_strip(strip, index);
      handovers_[index + 1].written.store(is_alive ? Handover::kFinished : Handover::kDead, std::memory_order_release);
      if (!is_alive) return;
    }
  }

 private:
  static constexpr u32 kSlack = kLagWords + kBlockWords;

  [[nodiscard]] u32 strips() const { return static_cast<u32>(handovers_.size() - 1); }

  // The word that holds the first live cell above a strip, or nothing.
  std::optional<Cursor> find_start(u32 index) {
    const Handover& above = handovers_[index];
    if (above.await(1) == Handover::kDead) return std::nullopt;
    Cursor cursor{above.first, above.first_cost, (i64{index} * kStripRows) + job_.last_diagonal};
    for (u32 known = 0; cursor.gap() >= kCellsPerWord;) {
      if (known <= cursor.word) known = above.await(cursor.word + 1);
      Cursor next = cursor;
      next.pass(job_.edge[cursor.word]);
      if (!next.is_dead(job_.limit)) return cursor;
      cursor = next;
    }
    if (cursor.cost - cursor.gap() <= job_.limit) return cursor;
    job_.dead_row = subtract_to_zero(index * kStripRows, job_.pad);
    return std::nullopt;
  }

  template <class AnyStrip>
  bool sweep_strip(AnyStrip& strip, u32 index) {
    const std::optional<Cursor> start = find_start(index);
    if (!start) return false;
    Cursor cursor = *start;
    const Handover& above = handovers_[index];
    Handover& own = handovers_[index + 1];
    own.first = cursor.word;
    own.first_cost = cursor.cost + kStripRows;
    own.end = words_;
    strip.begin(rows_, std::size_t{index} * kStripRows);

    u32 needed_end = words_;
    std::array<Steps<u32>, kBlockWords> block{};
    for (u32 word = cursor.word; word < own.end + kLagWords; word += kBlockWords) {
      const bool is_above_finished = above.await(word + kBlockWords) == Handover::kFinished;
      for (Steps<u32>& steps : block) {
        cursor.pass(steps = job_.edge[cursor.word]);
        if (cursor.gap() <= 0 && cursor.is_dead(job_.limit))
          needed_end = std::min(needed_end, cursor.word + (kStripRows / kCellsPerWord));
      }
      // Ending before the strip above would leave its differences on the edge.
      if (is_above_finished) own.end = std::max(needed_end, above.end);
      const u32 count = std::min(kBlockWords, subtract_to_zero(own.end + kLagWords, word));
      if (count == 0) break;
      strip.advance(columns_, std::size_t{word} * kCellsPerWord, std::span(block).first(count));
      for (u32 at = subtract_to_zero(own.first + kLagWords, word); at < count; ++at)
        job_.edge[word + at - kLagWords] = block[at];
      own.written.store(subtract_to_zero(word + count, kLagWords), std::memory_order_release);
    }
    return true;
  }

  Sweep& job_;
  const u32 planes_;
  const u32 words_;
  const Layers rows_;
  const Layers columns_;
  std::vector<Handover> handovers_;  // The first stands for the table's top.
  std::atomic<u32> next_ = 0;
};

template <bool kIndel>
auto work_for(u32 planes) {
  if (planes == 2) return &Wavefront::work<Strip<kIndel, 2>>;
  return planes == 3 ? &Wavefront::work<Strip<kIndel, 3>> : &Wavefront::work<Strip<kIndel, 0>>;
}

void sweep_strips(const Codes& codes, Sweep& job, unsigned threads) {
  job.pad = round_up(job.rows.size, kStripRows) - job.rows.size;
  job.dead_row.reset();
  Wavefront wavefront(codes, job);
  const auto work = codes.is_indel() ? work_for<true>(codes.planes) : work_for<false>(codes.planes);
  threads = std::min(threads, wavefront.useful_threads());
  for_each_part(threads, threads, [&](std::size_t) { (wavefront.*work)(); });
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::sweep(const Codes& codes, Sweep& job, unsigned threads) { WM_DISPATCH(sweep_strips)(codes, job, threads); }
}  // namespace warpmatch
#endif
