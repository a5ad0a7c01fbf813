// What a CPU and a GPU each do for distances and joins. Every call may be repeated on another device.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/huge_pages.hpp"
#include "core/cells.hpp"
#include "core/wavefront.hpp"
#include "warpmatch/options.hpp"

namespace warpmatch {

// The symbols of all strings, as numbers.
struct Codes {
  HugeVector<u8> bytes;  // With kCodePadding.
  u32 planes = 1;
  Metric metric = Metric::edit;

  [[nodiscard]] u32 shift() const { return code_shift(planes); }
  [[nodiscard]] bool is_indel() const { return metric == Metric::indel; }
  [[nodiscard]] const u8* of(const Segment& text) const { return bytes.data() + (text.begin << shift()); }
  [[nodiscard]] u32 at(u64 index) const { return code_at(bytes.data(), shift(), index); }
};

// The first rows of a table, from the top left or from the bottom right, as far as paths within the limit go.
struct Sweep {
  // Of the band, at most.
  [[nodiscard]] u32 width() const { return limit < columns.size ? limit : columns.size; }
  [[nodiscard]] Course course_of(const Segment& text) const {
    return {text.begin, text.size, pad, is_reversed ? 1U : 0U};
  }

  Segment rows;
  Segment columns;
  bool is_reversed = false;
  i64 last_diagonal = 0;  // Of the whole table's last cell.
  u32 limit = 0;

  // The result. Differences along the last row, after those of `pad` columns that are no part of the table. The costs
  // that they sum to, from `rows.size + pad`, are never too low and are exact on paths within the limit.
  std::vector<Steps<u32>> edge{};
  u32 pad = 0;
  // The row where every path had passed the limit, if that was noticed. There is no edge then.
  std::optional<u32> dead_row{};
};

// Each of some left strings against all right strings. Both are in the order of size and then of index.
struct Crossing {
  std::span<const Segment> left;
  std::span<const Segment> right;  // The same in every call,
  std::span<const u32> limits;     // as are these. By `ratio_length`; they never fall.
  Partners partners = Partners::all;
  u32 top = 0;               // 0: all.
  std::size_t capacity = 0;  // Of links. With `top`, it holds that many for each left string.

  // If there is one, it takes the costs in place of links: one above its limit as that plus one.
  u32* matrix = nullptr;
  bool is_matrix_on_gpu = false;
  u32 first_row = 0;
  u32 rows = 0;
  u64 row_size = 0;
};

std::vector<Bundle> bundles_of(std::span<const Segment> right, std::size_t width);
Route route_for(std::span<const Segment> left, std::span<const Bundle> bundles, const Crossing& job, bool is_indel);
// Into how many parts the bundles may be dealt. Each keeps its own best, which should be few of what it sees.
std::size_t most_parts(const Crossing& job, std::size_t bundles);
// Appends the best of each left string's heaps, which have an equal share of the keys.
void take_links(std::span<u64> keys, u32 top, std::span<const Segment> left, std::vector<Link>& links);

class Comparer {
 public:
  virtual ~Comparer() = default;

  [[nodiscard]] virtual bool is_gpu() const = 0;
  // Pairs that are not empty and have up to tuning::kShortPair symbols, or on a CPU kMediumPair; of each, the first is
  // no shorter.
  virtual void fill_tables(std::span<const Pair> pairs, std::span<u32> costs) = 0;
  virtual void follow_diagonals(std::span<const Attempt> attempts, std::span<Reach> reaches) = 0;
  virtual void sweep(std::span<Sweep> sweeps) = 0;
  // Appends links in any order; under `top`, at least the best. False if there are too many.
  virtual bool cross(const Crossing& job, std::vector<Link>& links) = 0;
};

}  // namespace warpmatch
