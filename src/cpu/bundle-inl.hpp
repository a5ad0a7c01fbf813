// One left string against a bundle of right ones, a right string to each bit of core/cells.hpp. The rows that each
// symbol matches are looked up in a table, which is built once for many left strings.
#if defined(WM_CPU_BUNDLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_BUNDLE_INL
#undef WM_CPU_BUNDLE_INL
#else
#define WM_CPU_BUNDLE_INL
#endif

#include "cpu/slices-inl.hpp"
#include "plan/comparer.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

// kIsNarrow: a symbol is one digit.
template <Metric kMetric, bool kIsNarrow>
class BundleTable {
 public:
  BundleTable(const Codes& codes, u32 longest_left)
      : codes_(codes),
        digit_bits_(digit_bits(codes.planes)),
        digits_(digit_count(codes.planes)),
        entries_((digits_ << digit_bits_) + 1) {
    edge_.cleared(std::size_t{2} * longest_left);
  }

  void build(std::span<const Segment> members) {
    sizes_ = {members.front().size, members.back().size};
    rows_ = round_up(members.back().size, kRowsPerSum);
    Slice* const table = table_.cleared(std::size_t{rows_} * entries_);
    for (u32 member = 0; member < members.size(); ++member) {
      const Segment text = members[member];
      const u8* const symbols = codes_.of(text);
      for (u32 row = 0; row < text.size; ++row) {
        Slice* const tile = table + (std::size_t{row / kRowsPerSum} * entries_ * kRowsPerSum) + (row % kRowsPerSum);
        for (u32 digit = 0; digit < digits(); ++digit) set_bit(tile[entry_of(symbols, row, digit)], member);
      }
    }
    // The last entry has the strings with a symbol in that row.
    for (std::size_t row = 0; row < rows_; ++row) {
      Slice* const tile = table + (row / kRowsPerSum * entries_ * kRowsPerSum) + (row % kRowsPerSum);
      for (std::size_t value = 0; value < 1U << digit_bits_; ++value) tile[last_entry()] |= tile[value * kRowsPerSum];
    }
  }

  // Returns what makes a sum a cost. Under hamming, that means nothing for a string of another size.
  template <u32 kBits>
  HWY_NOINLINE i64 walk(const Segment left, u32 limit, RowSum<Slice, kBits>& HWY_RESTRICT sum) {
    const u8* const symbols = codes_.of(left);
    const Band band = band_within(limit, {i64{left.size} - sizes_.to, i64{left.size} - sizes_.from});
    const Slice* tile = table_.data();
    u32 known = 0;
    for (u32 top = 0; top < rows_; top += kRowsPerSum, tile += std::size_t{entries_} * kRowsPerSum) {
      Steps<Slice> down[kRowsPerSum];
      if constexpr (kMetric == Metric::hamming) {
        WM_UNROLL_ALWAYS
        for (u32 row = 0; row < kRowsPerSum; ++row)
          down[row] = {top + row < left.size ? ~matching(tile + row, symbols, top + row) : Slice{}, Slice{}};
      } else {
        const Range columns = columns_in(band, top, top + kRowsPerSum, left.size);
        fill_tile(tile, symbols, columns, std::exchange(known, columns.to), down);
      }
      sum.add(down, tile + last_entry());
    }
    return (kMetric == Metric::hamming ? 0 : i64{left.size}) - rows_;
  }

 private:
  static constexpr bool kIndel = kMetric == Metric::indel;

  [[nodiscard]] HWY_INLINE u32 digits() const { return kIsNarrow ? 1 : digits_; }
  [[nodiscard]] HWY_INLINE std::size_t last_entry() const { return std::size_t{entries_ - 1} * kRowsPerSum; }

  [[nodiscard]] HWY_INLINE std::size_t entry_of(const u8* symbols, std::size_t place, u32 digit) const {
    if constexpr (kIsNarrow) return std::size_t{symbols[place]} * kRowsPerSum;
    const u32 value = (code_at(symbols, codes_.shift(), place) >> (digit * digit_bits_)) & ((1U << digit_bits_) - 1);
    return std::size_t{(digit << digit_bits_) + value} * kRowsPerSum;
  }

  HWY_INLINE Slice matching(const Slice* row, const u8* symbols, std::size_t place) const {
    Slice bits = row[entry_of(symbols, place, 0)];
    for (u32 digit = 1; digit < digits(); ++digit) bits &= row[entry_of(symbols, place, digit)];
    return bits;
  }

  // The tile above has left an edge up to column `known`.
  HWY_INLINE void fill_tile(const Slice* tile, const u8* symbols, Range columns, u32 known,
                            Steps<Slice> (&down)[kRowsPerSum]) {
    auto* const edge = reinterpret_cast<Steps<Slice>*>(edge_.data());
    WM_UNROLL_ALWAYS
    for (Steps<Slice>& row : down) {
      row.plus = ~Slice{};
      row.minus = Slice{};
    }
    for (u32 column = known; column < columns.to; ++column) {
      if constexpr (!kIndel) edge[column].plus = ~Slice{};
      edge[column].minus = Slice{};
    }
    for (std::size_t column = columns.from; column < columns.to; ++column) {
      Steps<Slice> across = copy_of(edge[column]);
      const Slice* const entry = tile + entry_of(symbols, column, 0);
      WM_UNROLL_ALWAYS
      for (u32 row = 0; row < kRowsPerSum; ++row)
        fill_cell<kIndel, Given::match>(down[row], across,
                                        kIsNarrow ? entry[row] : matching(tile + row, symbols, column));
      if constexpr (!kIndel) edge[column].plus = across.plus;
      edge[column].minus = across.minus;
    }
    WM_UNROLL_ALWAYS
    for (Steps<Slice>& row : down) complete<kIndel>(row);
  }

  const Codes& codes_;
  const u32 digit_bits_;
  const u32 digits_;
  const u32 entries_;
  Range sizes_{};
  u32 rows_ = 0;
  SliceBuffer table_;  // By tile, entry and row.
  SliceBuffer edge_;
};

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
