#include "gpu/offsets.hpp"

#include "gpu/runtime.hpp"

namespace warpmatch::gpu {
namespace {

template <class Offset>
std::vector<Offset> download_offsets(const Offset* offsets, const DeviceText& text, const DeviceChoice& choice,
                                     const MemoryBudget& budget) {
  constexpr std::uint64_t kBeyondAnyMemory = std::uint64_t{1} << 56;
  const std::uint64_t count = std::min(text.records, kBeyondAnyMemory) + 1;
  const int ordinal = choice.ordinal_holding(offsets, count * sizeof(Offset));
  if (text.size > 0 && choice.ordinal_holding(text.bytes, text.size) != ordinal)
    fail(ErrorKind::request, "the text and its offsets are on different GPUs");
  budget.require(count * sizeof(std::int64_t), "the records' offsets");
  std::vector<Offset> fetched(count);
  Device& device = Runtime::instance().device(ordinal);
  device.wait_for(text.stream);
  device.read(fetched.data(), offsets, count * sizeof(Offset));
  return fetched;
}

}  // namespace

std::vector<std::int64_t> fetch_offsets(const DeviceText& text, const DeviceChoice& choice,
                                        const MemoryBudget& budget) {
  if (text.offsets != nullptr) return download_offsets(text.offsets, text, choice, budget);
  if (text.narrow_offsets == nullptr) return {0, static_cast<std::int64_t>(text.size)};
  const std::vector<std::int32_t> narrow = download_offsets(text.narrow_offsets, text, choice, budget);
  return {narrow.begin(), narrow.end()};
}

}  // namespace warpmatch::gpu
