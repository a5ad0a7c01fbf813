// A strip of rows as a systolic array in a vector. Each bit holds kRowsPerBit rows, is one column behind the bit above
// it, and takes a horizontal difference from it at each step.
// The order runs from the last word to the first and then on to the next bit, so that a step moves whole words.
// A bit that is fed -1 hands on -1 and keeps its +1s, whatever the symbols: so it waits until its first column comes.
#if defined(WM_CPU_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WM_CPU_STRIP_INL
#undef WM_CPU_STRIP_INL
#else
#define WM_CPU_STRIP_INL
#endif

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "cpu/slices-inl.hpp"
#include "plan/comparer.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {

constexpr u32 kRowsPerBit = 4;
constexpr u32 kStripRows = kRowsPerBit * kSliceBits;
constexpr u32 kLagWords = kSliceWords;  // Of columns, between a strip's top and its bottom.
constexpr u32 kBlockWords = 16;         // Of columns. Their tables stay in the first cache.
constexpr u32 kBlockColumns = kBlockWords * kCellsPerWord;

// One byte of each of `count` symbols of a course: where they lie, or else copied to `room`.
HWY_INLINE const u8* bytes_of(const Codes& codes, const Course& course, u32 first, u32 count, u32 byte,
                              u8* HWY_RESTRICT room) {
  const u32 from = std::clamp(first, course.pad, course.pad + course.size) - course.pad;
  const std::size_t size = std::clamp(first + count, course.pad, course.pad + course.size) - course.pad - from;
  const u32 shift = codes.shift();
  const u8* HWY_RESTRICT const symbols =
      codes.bytes.data() + ((course.begin + (course.is_reversed != 0 ? course.size - from - size : from)) << shift) +
      byte;
  if (size == count && shift == 0 && course.is_reversed == 0) return symbols;
  if (size < count) std::memset(room, 0, count);
  u8* const out = room + std::min(count, subtract_to_zero(course.pad, first));
  if (shift != 0) {
    for (std::size_t at = 0; at < size; ++at) out[course.is_reversed != 0 ? size - 1 - at : at] = symbols[at << shift];
  } else if (course.is_reversed != 0) {
    for (std::size_t at = 0; at < size; ++at) out[at] = symbols[size - 1 - at];
  } else {
    std::memcpy(out, symbols, size);
  }
  return room;
}

// kPlanes is 0 if their number is known only at run time.
template <bool kIndel, u32 kPlanes>
class Strip {
 public:
  void begin(const Codes& codes, const Course& rows, u32 first_row) {
    planes_ = codes.planes;
    column_bits_.resize(std::size_t{planes()} * kHistory);
    Slice* const row_bits = row_bits_.cleared(std::size_t{planes()} * kRowsPerBit);
    u8 room[kStripRows];
    const u8* bytes = nullptr;
    for (u32 plane = 0; plane < planes(); ++plane) {
      if (plane % 8 == 0) bytes = bytes_of(codes, rows, first_row, kStripRows, plane / 8, room);
      Slice bits[kRowsPerBit]{};
      for (u32 bit = 0; bit < kCellsPerWord; ++bit) {
        const Slice symbols = load_slice(bytes + (bit * sizeof(Slice))) >> (plane % 8);
        for (u32 row = 0; row < kRowsPerBit; ++row) bits[row] |= ((symbols >> (8 * row)) & 1) << bit;
      }
      for (u32 row = 0; row < kRowsPerBit; ++row) {
        for (u32 word = 0; word < kSliceWords; ++word)
          row_bits[(plane * kRowsPerBit) + row][word] = bits[row][kSliceWords - 1 - word];
      }
    }
    for (Steps<Slice>& row : down_) row = {~Slice{}, Slice{}};
    across_ = {Slice{}, ~Slice{}};
  }

  // Takes up to kBlockWords of the top edge, and leaves in their place the bottom edge of kLagWords earlier.
  void advance(const Codes& codes, const Course& columns, u32 first_column, std::span<Steps<u32>> edge) {
    const auto count = static_cast<u32>(edge.size()) * kCellsPerWord;
    u8 room[kBlockColumns];
    const u8* bytes = nullptr;
    for (u32 plane = 0; plane < planes(); ++plane) {
      if (plane % 8 == 0) bytes = bytes_of(codes, columns, first_column, count, plane / 8, room);
      spread_plane(bytes, plane, count);
    }
    for (std::size_t word = 0; word < edge.size(); ++word) {
      if constexpr (!kIndel) spread(edge[word].plus, &plus_[word * kCellsPerWord]);
      spread(edge[word].minus, &minus_[word * kCellsPerWord]);
    }
    run(count);
    for (std::size_t word = 0; word < edge.size(); ++word) {
      if constexpr (!kIndel) edge[word].plus = top_bits(&plus_[kOut + (word * kCellsPerWord)]);
      edge[word].minus = top_bits(&minus_[kOut + (word * kCellsPerWord)]);
      complete<kIndel>(edge[word]);
    }
    for (u32 plane = 0; plane < planes(); ++plane) {
      u32* const history = &column_bits_[std::size_t{plane} * kHistory];
      std::memcpy(history, history + count, sizeof(Slice));
    }
  }

 private:
  static constexpr u32 kHistory = kSliceWords + kBlockColumns;
  static constexpr std::size_t kIn = 0;
  static constexpr std::size_t kOut = kBlockColumns + kSliceWords;
  static constexpr Words kTag{};
  static constexpr auto kTagLanes = static_cast<u32>(hn::MaxLanes(kTag));

  [[nodiscard]] HWY_INLINE u32 planes() const { return kPlanes != 0 ? kPlanes : planes_; }

  // Afterwards the vector that ends at a column's word has, in each bit, the symbol that that bit meets at that step.
  HWY_INLINE void spread_plane(const u8* symbols, u32 plane, u32 count) {
    u32* const history = &column_bits_[std::size_t{plane} * kHistory];
    for (u32 column = 0; column < count; column += kTagLanes) {
      const auto bytes = hn::PromoteTo(kTag, hn::LoadU(hn::Rebind<u8, Words>(), symbols + column));
      const auto bits = hn::And(hn::ShiftRightSame(bytes, static_cast<int>(plane % 8)), hn::Set(kTag, 1));
      hn::StoreU(hn::Or(hn::ShiftLeft<1>(hn::LoadU(kTag, history + column)), bits), kTag,
                 history + column + kSliceWords);
    }
  }

  static HWY_INLINE void spread(u32 bits, u32* out) {
    for (u32 first = 0; first < kCellsPerWord; first += kTagLanes) {
      const auto is_set = hn::TestBit(hn::Set(kTag, bits >> first), hn::Shl(hn::Set(kTag, 1), hn::Iota(kTag, 0)));
      hn::StoreU(hn::IfThenElseZero(is_set, hn::Set(kTag, 1)), kTag, out + first);
    }
  }

  static HWY_INLINE u32 top_bits(const u32* words) {
    u64 bits = 0;
    for (u32 first = 0; first < kCellsPerWord; first += kTagLanes)
      bits |= bits_of(kTag, hn::TestBit(hn::LoadU(kTag, words + first), hn::Set(kTag, 1U << 31))) << first;
    return static_cast<u32>(bits);
  }

  // Moves each bit to the next in order. The first comes from bit 0 of one port, and the last goes to bit 31 of
  // another.
  template <u32... kWords>
  static HWY_INLINE void hand_on(Slice& bits, u32* ports, std::integer_sequence<u32, kWords...> /*words*/) {
    const Slice wrapped = (bits + bits) | ports[kIn];
    ports[kOut] = bits[0];
    bits = __builtin_shufflevector(bits, wrapped, (kWords + 1)...);
  }

  HWY_NOINLINE void run(u32 count) {
    constexpr auto kWords = std::make_integer_sequence<u32, kSliceWords>();
    const Slice* HWY_RESTRICT const row_bits = row_bits_.data();
    const u32* HWY_RESTRICT const column_bits = column_bits_.data() + 1;
    const u32 plane_count = planes();
    Steps<Slice> down[kRowsPerBit];
    WM_UNROLL_ALWAYS
    for (u32 row = 0; row < kRowsPerBit; ++row) down[row] = copy_of(down_[row]);
    Steps<Slice> across = copy_of(across_);
    for (std::size_t column = 0; column < count; ++column) {
      if constexpr (!kIndel) hand_on(across.plus, &plus_[column], kWords);
      hand_on(across.minus, &minus_[column], kWords);
      Slice differs[kRowsPerBit]{};
      for (std::size_t plane = 0; plane < plane_count; ++plane) {
        const Slice symbols = load_slice(column_bits + (plane * kHistory) + column);
        WM_UNROLL_ALWAYS
        for (u32 row = 0; row < kRowsPerBit; ++row) differs[row] |= symbols ^ row_bits[(plane * kRowsPerBit) + row];
      }
      WM_UNROLL_ALWAYS
      for (u32 row = 0; row < kRowsPerBit; ++row) fill_cell<kIndel>(down[row], across, differs[row]);
    }
    WM_UNROLL_ALWAYS
    for (u32 row = 0; row < kRowsPerBit; ++row) down_[row] = copy_of(down[row]);
    across_ = copy_of(across);
  }

  Steps<Slice> down_[kRowsPerBit]{};
  Steps<Slice> across_{};
  std::array<u32, kOut + kBlockColumns> plus_{};
  std::array<u32, kOut + kBlockColumns> minus_{};
  u32 planes_ = 0;
  SliceBuffer row_bits_;
  std::vector<u32> column_bits_;
};

}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
