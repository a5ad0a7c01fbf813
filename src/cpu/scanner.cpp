#include "cpu/scanner.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "cpu/engines.hpp"

namespace warpmatch::cpu {

char* CpuScanner::stage(std::size_t bytes) {
  std::size_t room = bytes + kCacheLine;
  void* begin = staging_.prepare(room);
  return static_cast<char*>(std::align(kCacheLine, bytes, begin, room));
}

void CpuScanner::start(Range range, std::size_t capacity) {
  range_ = range;
  capacity_ = std::min(capacity, std::size_t{range.to - range.from} * plan_.variants.count());
  if (capacity_ > allocated_) {
    ends_ = std::make_unique_for_overwrite<End[]>(capacity_);
    allocated_ = capacity_;
  }
}

Found CpuScanner::finish() {
  Scan scan{.text = as_bytes(text_.data()),
            .size = static_cast<u32>(text_.size()),
            .range = range_,
            .patterns = plan_.variants.view(),
            .ends = {ends_.get(), capacity_}};
  for (const auto& group : plan_.cpu_groups) std::visit([&](const auto& table) { run(table, scan); }, *group);
  return {scan.count, scan.ends.first(scan.count <= capacity_ ? scan.count : 0), 0, scan.given_way};
}

}  // namespace warpmatch::cpu
