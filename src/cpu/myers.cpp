// Myers' scan of a whole range.
//
// With many variants, each lane has its own and all read the same text. With few, all lanes have the same variant and
// each reads its own stretch of the text.
// Worst case: every word is awake, for text x variants x words / lanes steps.
#include <algorithm>
#include <array>
#include <vector>

#include "base/isa.hpp"
#include "cpu/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/myers.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "cpu/myers_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

// The masks for lanes that have a variant each.
class PackReader {
 public:
  PackReader(const MyersView& table, const cpu::Scan& scan, const Lanes& lanes)
      : text_(scan.text + lanes.starts[0]),
        last_(scan.size - 1 - lanes.starts[0]),
        class_of_(table.class_of),
        masks_(table.masks + mask_index(table, lanes.members[0], 0, 0)),
        class_stride_(std::size_t{table.words} * MyersTable::kPackWidth) {}

  HWY_INLINE void seek(u32 step) {
    HWY_UNROLL(4)
    for (u32 i = 0; i < kCutoffSteps; ++i)
      rows_[i] = masks_ + (class_of_[text_[std::min(step + i, last_)]] * class_stride_);
  }
  [[nodiscard]] HWY_INLINE Vector masks(u32 i, std::size_t word) const {
    return hn::LoadU(kWords, rows_[i] + (word * MyersTable::kPackWidth));
  }

 private:
  const u8* text_;
  u32 last_;
  const u8* class_of_;
  const u32* masks_;
  std::size_t class_stride_;
  std::array<const u32*, kCutoffSteps> rows_{};
};

// The masks for lanes that have a stretch each. All steps lie inside the text.
class StretchReader {
 public:
  StretchReader(const MyersView& table, const u8* text, const Lanes& lanes)
      : starts_(hn::BitCast(kSigned, hn::LoadU(kWords, lanes.starts.data()))),
        words_(hn::Set(kWords, table.words)),
        text_(text),
        masks_(table.masks + mask_index(table, lanes.members[0], 0, 0)),
        is_one_word_(table.words == 1) {}

  HWY_INLINE void seek(u32 step) {
    Vector bytes = hn::GatherOffset(kWords, reinterpret_cast<const u32*>(text_ + step), starts_);
    HWY_UNROLL(4)
    for (auto& rows : rows_) {
      const Vector byte = hn::And(bytes, hn::Set(kWords, 0xFF));
      rows = hn::BitCast(kSigned, is_one_word_ ? byte : hn::Mul(byte, words_));
      bytes = hn::ShiftRight<8>(bytes);
    }
  }
  [[nodiscard]] HWY_INLINE Vector masks(u32 i, std::size_t word) const {
    return hn::GatherIndex(kWords, masks_ + word, rows_[i]);
  }

 private:
  hn::Vec<SignedWords> starts_;
  Vector words_;
  hn::Vec<SignedWords> rows_[kCutoffSteps]{};
  const u8* text_;
  const u32* masks_;
  bool is_one_word_;
};

void scan_packs(const MyersView& table, cpu::Scan& scan) {
  Lanes lanes;
  lanes.starts.fill(subtract_to_zero(scan.range.from, table.warm_up));
  lanes.steps = scan.range.to - lanes.starts[0];
  for (u32 first = 0; first < table.count; first += kLanes) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const bool is_spare = first + lane >= table.count;
      lanes.members[lane] = is_spare ? first : first + lane;
      lanes.ranges[lane] = is_spare ? Range{} : scan.range;
    }
    scan_lanes(table, lanes, PackReader(table, scan, lanes), scan);
  }
}

void scan_stretches(const MyersView& table, cpu::Scan& scan) {
  // An odd number of cache lines apart, the lanes use different cache sets.
  u32 stretch = divide_up(scan.range.to - scan.range.from, kLanes);
  if (stretch > kCacheLine * kCacheLine / 4) stretch = (divide_up(stretch, kCacheLine) | 1) * kCacheLine;
  Lanes lanes;
  lanes.steps = round_up(std::min(stretch + table.warm_up, scan.size), kCutoffSteps);
  std::vector<u8> padded;
  const u8* text = text_for(scan, lanes.steps, padded);
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 from = std::min(scan.range.from + (lane * stretch), scan.range.to);
    lanes.ranges[lane] = {from, std::min(from + stretch, scan.range.to)};
    lanes.starts[lane] = start_for(table, scan, lanes.steps, from);
  }
  for (u32 member = 0; member < table.count; ++member) {
    lanes.members.fill(member);
    scan_lanes(table, lanes, StretchReader(table, text, lanes), scan);
  }
}

void scan_myers(const MyersView& table, cpu::Scan& scan) {
  table.width > 1 ? scan_packs(table, scan) : scan_stretches(table, scan);
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::run(const MyersTable& table, Scan& scan) { WM_DISPATCH(scan_myers)(table.view(), scan); }
}  // namespace warpmatch
#endif
