#include "gpu/scanner.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

#include "base/bytes.hpp"

namespace warpmatch::gpu {
namespace {

constexpr std::size_t kCountBytes = sizeof(Totals);  // The ends follow them.
constexpr std::size_t kLeastExpectedEnds = 1024;
constexpr u32 kGatherPartBytes = 2048;

std::size_t result_bytes(std::size_t ends) { return kCountBytes + (ends * sizeof(End)); }

bool holds(const Memory& memory, const char* byte) {
  return std::greater_equal<>()(byte, memory.data()) && std::less<>()(byte, memory.data() + memory.size());
}

}  // namespace

GpuScanner::GpuScanner(const Program& program, bool is_resident)
    : program_(program), device_(program.device()), is_resident_(is_resident), lane_(device_.borrow_lane()) {}

GpuScanner::~GpuScanner() { device_.return_lane(std::move(lane_)); }

char* GpuScanner::stage(std::size_t bytes) { return lane_->staged_text.reserve(bytes); }

void GpuScanner::load(std::string_view text) {
  text_ = text;
  if (is_resident_) return;
  const Memory& staged = lane_->staged_text;
  if (!holds(staged, text.data())) {
    if (const auto& packing = program_.packing()) return load_packed(text, *packing);
    // The driver would stage pageable memory itself, but on one thread.
    copy_uncached(text, stage(text.size()));
    text = {staged.data(), text.size()};
  }
  const std::size_t skew = static_cast<std::size_t>(text.data() - staged.data()) % kCacheLine;
  const Current current(device_.context());
  char* target = lane_->text.reserve(staged.size());
  lane_->stream.upload(target, text.data() - skew, skew + text.size());
  text_ = {target + skew, text.size()};
}

void GpuScanner::load_packed(std::string_view text, const Packing& packing) {
  const std::size_t groups = divide_up(text.size(), packing.group_bytes());
  const std::size_t size = groups * packing.packed_group_bytes();
  char* staged = stage(size);
  packing.pack(text, staged);

  const Current current(device_.context());
  const KernelSpec spec = unpack_kernel(device_.properties());
  char* packed = lane_->packed_text.reserve(size);
  char* target = lane_->text.reserve(groups * packing.group_bytes());
  UnpackJob job{
      reinterpret_cast<u32*>(packed), reinterpret_cast<u32*>(target), static_cast<u32>(groups), packing.bits, {}};
  std::memcpy(job.examples, packing.examples.data(), sizeof job.examples);
  const auto blocks = static_cast<unsigned>(divide_up(groups * kPackedRowBytes / sizeof(u32), spec.threads));
  lane_->stream.upload(packed, staged, size);
  lane_->stream.launch({device_.function(spec), spec.threads, sizeof job.examples}, blocks, &job);
  text_ = {target, text.size()};
}

void GpuScanner::start(Range range, std::size_t capacity) {
  range_ = range;
  capacity_ = capacity;
  expected_ = std::min<u64>(capacity, kLeastExpectedEnds + last_count_ + (last_count_ / 2));
  lane_->retry = {};
  attempt();
}

void GpuScanner::attempt() {
  const Current current(device_.context());
  char* results = lane_->results.reserve(result_bytes(capacity_));
  char* fetched = lane_->fetched_results.reserve(result_bytes(expected_));
  lane_->stream.clear(results, kCountBytes);
  program_.launch({.text = as_bytes(text_.data()),
                   .size = static_cast<u32>(text_.size()),
                   .range = range_,
                   .patterns = {},
                   .totals = reinterpret_cast<Totals*>(results),
                   .ends = reinterpret_cast<End*>(results + kCountBytes),
                   .capacity = static_cast<u32>(capacity_)},
                  *lane_);
  lane_->stream.download(fetched, results, result_bytes(expected_));
}

Found GpuScanner::finish() {
  const Current current(device_.context());
  Memory& fetched = lane_->fetched_results;
  Totals totals{};
  for (;; attempt()) {
    lane_->stream.wait();
    std::memcpy(&totals, fetched.data(), sizeof totals);
    if (totals.lost == 0) break;
    lane_->retry = {lane_->retry.attempts + 1, lane_->retry.lost | totals.lost};
  }
  const auto [count, suspects, given_way, lost] = totals;
  if (count > capacity_) return {count, {}, suspects, given_way};
  last_count_ = count;
  if (count > expected_) {
    lane_->stream.download(fetched.reserve(result_bytes(count)), lane_->results.data(), result_bytes(count));
    lane_->stream.wait();
  }
  return {count, {reinterpret_cast<End*>(fetched.data() + kCountBytes), count}, suspects, given_way};
}

std::string_view GpuScanner::fetch(std::span<const Range> parts) {
  std::vector<GatherJob::Part> pieces;
  u32 size = 0;
  for (const Range part : parts) {
    for (u32 from = part.from; from < part.to; from += kGatherPartBytes) {
      pieces.push_back({from, size, std::min(kGatherPartBytes, part.to - from)});
      size += pieces.back().size;
    }
  }
  const Current current(device_.context());
  const KernelSpec spec = gather_kernel(device_.properties());
  const std::size_t list_bytes = std::span(pieces).size_bytes();
  char* list = lane_->scratch.reserve(list_bytes + size);
  GatherJob job{as_bytes(text_.data()), reinterpret_cast<u8*>(list + list_bytes),
                reinterpret_cast<const GatherJob::Part*>(list), static_cast<u32>(pieces.size())};
  char* bytes = fetched_text_.prepare(size);
  lane_->stream.upload(list, pieces.data(), list_bytes);
  lane_->stream.launch({device_.function(spec), spec.threads}, divide_up(job.count, spec.threads / kWarpSize), &job);
  lane_->stream.download(bytes, job.out, size);
  lane_->stream.wait();
  return {bytes, size};
}

}  // namespace warpmatch::gpu
