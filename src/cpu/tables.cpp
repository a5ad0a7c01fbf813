// Many short pairs at once, a pair to each bit of core/cells.hpp.
//
// Columns are aligned at their end, so that every pair's last column is the vector's. Until its first column comes, a
// pair is fed -1 from above, which changes nothing.
#include <algorithm>

#include "base/isa.hpp"
#include "cpu/comparer.hpp"
#include "plan/compare_tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/tables.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "cpu/slices-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

constexpr u32 kSumBits = std::bit_width(2 * tuning::kMediumPair);

// One side of the pairs. For each place, a slice for each plane and then one of the strings that have a symbol there.
class SlicedSide {
 public:
  SlicedSide(const Codes& codes, std::span<const Pair> pairs, Segment Pair::* side, bool is_aligned_at_end)
      : stride_(codes.planes + 1) {
    for (const Pair& pair : pairs) size_ = std::max(size_, (pair.*side).size);
    if (!is_aligned_at_end) size_ = round_up(size_, kRowsPerSum);
    slices_ = buffer_.cleared(std::size_t{size_} * stride_);
    const auto first_place = [&](const Segment& text) { return is_aligned_at_end ? size_ - text.size : 0; };

    // Each string marks where it begins and ends, and the marks are summed.
    for (u32 member = 0; member < pairs.size(); ++member) {
      const Segment& text = pairs[member].*side;
      for (const u32 place : {first_place(text), first_place(text) + text.size}) {
        if (place < size_) set_bit(slices_[(place * stride_) + codes.planes], member);
      }
    }
    for (std::size_t place = 1; place < size_; ++place) slices_[((place + 1) * stride_) - 1] ^= exists(place - 1);

    std::vector<u8> symbols(std::size_t{size_} * kGroup);
    for (std::size_t group = 0; group * kGroup < pairs.size(); ++group) {
      for (u32 layer = 0; layer * 8 < codes.planes; ++layer) {
        for (std::size_t member = group * kGroup; member < std::min(pairs.size(), (group + 1) * kGroup); ++member) {
          const Segment& text = pairs[member].*side;
          scatter(codes.of(text) + layer, codes.shift(), text.size,
                  &symbols[(first_place(text) * kGroup) + (member % kGroup)]);
        }
        slice_group(symbols.data(), group, layer * 8, std::min(codes.planes, (layer + 1) * 8));
      }
    }
  }

  [[nodiscard]] u32 size() const { return size_; }
  [[nodiscard]] const Slice* planes(std::size_t place) const { return slices_ + (place * stride_); }
  [[nodiscard]] const Slice& exists(std::size_t place) const { return planes(place)[stride_ - 1]; }

 private:
  static constexpr std::size_t kGroup = 64;  // Strings that are transposed at once.

  static void scatter(const u8* HWY_RESTRICT symbols, u32 shift, std::size_t count, u8* HWY_RESTRICT out) {
    for (std::size_t at = 0; at < count; ++at) out[at * kGroup] = symbols[at << shift];
  }

  void slice_group(const u8* symbols, std::size_t group, u32 first_plane, u32 end_plane) {
    for (std::size_t place = 0; place < size_; ++place, symbols += kGroup) {
      for (u32 plane = first_plane; plane < end_plane; ++plane) {
        u64 bits = 0;
        for (std::size_t first = 0; first < kGroup; first += hn::Lanes(Bytes()))
          bits |= plane_of(hn::LoadU(Bytes(), symbols + first), plane % 8) << first;
        std::memcpy(reinterpret_cast<u8*>(&slices_[(place * stride_) + plane]) + (group * sizeof bits), &bits,
                    sizeof bits);
      }
    }
  }

  std::size_t stride_;
  u32 size_ = 0;
  SliceBuffer buffer_;
  Slice* slices_;
};

template <bool kIndel>
void fill_sliced(const Codes& codes, std::span<const Pair> pairs, std::span<u32> costs) {
  const SlicedSide rows(codes, pairs, &Pair::first, false);
  const SlicedSide columns(codes, pairs, &Pair::second, true);
  const u32 planes = codes.planes;
  SliceBuffer buffer;
  auto* const edge = reinterpret_cast<Steps<Slice>*>(buffer.cleared(std::size_t{2} * columns.size()));
  for (u32 column = 0; column < columns.size(); ++column)
    edge[column] = {columns.exists(column), ~columns.exists(column)};

  RowSum<Slice, kSumBits> sum;
  for (u32 top = 0; top < rows.size(); top += kRowsPerSum) {
    Steps<Slice> down[kRowsPerSum];
    WM_UNROLL_ALWAYS
    for (Steps<Slice>& row : down) row = {~Slice{}, Slice{}};
    for (u32 column = 0; column < columns.size(); ++column) {
      Slice differs[kRowsPerSum]{};
      for (u32 plane = 0; plane < planes; ++plane) {
        WM_UNROLL_ALWAYS
        for (u32 row = 0; row < kRowsPerSum; ++row)
          differs[row] |= columns.planes(column)[plane] ^ rows.planes(top + row)[plane];
      }
      Steps<Slice> across = copy_of(edge[column]);
      WM_UNROLL_ALWAYS
      for (u32 row = 0; row < kRowsPerSum; ++row) fill_cell<kIndel>(down[row], across, differs[row]);
      edge[column] = copy_of(across);
    }
    WM_UNROLL_ALWAYS
    for (Steps<Slice>& row : down) complete<kIndel>(row);
    const Slice exists[]{rows.exists(top), rows.exists(top + 1), rows.exists(top + 2), rows.exists(top + 3)};
    sum.add(down, exists);
  }

  u32 sums[kCellsPerWord];
  for (u32 member = 0; member < pairs.size(); ++member) {
    if (member % kCellsPerWord == 0) read_sums(sum, member / kCellsPerWord, sums);
    costs[member] = pairs[member].second.size + sums[member % kCellsPerWord] - rows.size();
  }
}

void fill_any_sliced(const Codes& codes, std::span<const Pair> pairs, std::span<u32> costs) {
  codes.is_indel() ? fill_sliced<true>(codes, pairs, costs) : fill_sliced<false>(codes, pairs, costs);
}

std::size_t slice_bits() { return kSliceBits; }

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch::cpu {

std::size_t tables_at_once() { return WM_DISPATCH(slice_bits)(); }

void fill_tables_at_once(const Codes& codes, std::span<const Pair> pairs, std::span<u32> costs) {
  WM_DISPATCH(fill_any_sliced)(codes, pairs, costs);
}

}  // namespace warpmatch::cpu
#endif
