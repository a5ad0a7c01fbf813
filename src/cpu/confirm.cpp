// The last step of core/seeds.hpp, with a suspect to each lane.
#include <array>
#include <vector>

#include "base/isa.hpp"
#include "cpu/engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/confirm.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes before any other Highway header.
#include "cpu/myers_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace warpmatch::HWY_NAMESPACE {
namespace {

using ClassOffsets = std::array<u32, 256>;  // For each byte, from a variant's first mask to its class's.

class SuspectReader {
 public:
  SuspectReader(const MyersView& table, const ClassOffsets& offsets, const u8* text, const Lanes& lanes)
      : starts_(hn::BitCast(kSigned, hn::LoadU(kWords, lanes.starts.data()))),
        offsets_(offsets.data()),
        text_(text),
        masks_(table.masks),
        width_(table.width) {
    std::array<u32, kLanes> firsts{};
    for (u32 lane = 0; lane < kLanes; ++lane)
      firsts[lane] = static_cast<u32>(mask_index(table, lanes.members[lane], 0, 0));
    firsts_ = hn::LoadU(kWords, firsts.data());
  }

  HWY_INLINE void seek(u32 step) {
    Vector bytes = hn::GatherOffset(kWords, reinterpret_cast<const u32*>(text_ + step), starts_);
    HWY_UNROLL(4)
    for (auto& rows : rows_) {
      const auto byte = hn::BitCast(kSigned, hn::And(bytes, hn::Set(kWords, 0xFF)));
      rows = hn::BitCast(kSigned, hn::Add(firsts_, hn::GatherIndex(kWords, offsets_, byte)));
      bytes = hn::ShiftRight<8>(bytes);
    }
  }
  [[nodiscard]] HWY_INLINE Vector masks(u32 i, std::size_t word) const {
    return hn::GatherIndex(kWords, masks_ + (word * width_), rows_[i]);
  }

 private:
  hn::Vec<SignedWords> starts_;
  Vector firsts_;
  hn::Vec<SignedWords> rows_[kCutoffSteps]{};
  const u32* offsets_;
  const u8* text_;
  const u32* masks_;
  std::size_t width_;
};

void scan_suspects(const SeedTable& seed_table, std::span<const u64> suspects, Range range, cpu::Scan& scan) {
  const SeedView seeds = seed_table.view();
  const MyersView table = seed_table.scan.view();
  ClassOffsets offsets{};
  for (u32 byte = 0; byte < offsets.size(); ++byte)
    offsets[byte] = static_cast<u32>(mask_index(table, 0, table.class_of[byte], 0));
  Lanes lanes;
  lanes.steps = round_up(std::min((1U << seeds.block_shift) + table.warm_up, scan.size), kCutoffSteps);
  std::vector<u8> padded;
  const u8* text = text_for(scan, lanes.steps, padded);
  for (std::size_t first = 0; first < suspects.size(); first += kLanes) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const bool is_spare = first + lane >= suspects.size();
      const u64 suspect = suspects[is_spare ? first : first + lane];
      const Range ends = ends_of(seeds, suspect, range);
      lanes.members[lane] = member_of(suspect);
      lanes.starts[lane] = start_for(table, scan, lanes.steps, ends.from);
      lanes.ranges[lane] = is_spare ? Range{} : ends;
    }
    scan_lanes(table, lanes, SuspectReader(table, offsets, text, lanes), scan);
  }
}

void confirm_suspects(const SeedTable& table, std::span<const u64> suspects, Range range, cpu::Scan& scan) {
  if (suspects.empty()) return;
  if (!table.scan.hamming) return scan_suspects(table, suspects, range, scan);
  const SeedView seeds = table.view();
  const MyersView myers = table.scan.view();
  for (const u64 suspect : suspects)
    scan.report_if_confirmed(myers, {ends_of(seeds, suspect, range).to, myers.variants[member_of(suspect)], 0});
}

}  // namespace
}  // namespace warpmatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpmatch {
void cpu::confirm(const SeedTable& table, std::span<const u64> suspects, Range range, Scan& scan) {
  WM_DISPATCH(confirm_suspects)(table, suspects, range, scan);
}
}  // namespace warpmatch
#endif
