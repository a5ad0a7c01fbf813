// Runs a program on one lane of a GPU: copy in, scan, and copy the ends out, all queued at once.
#pragma once

#include <memory>

#include "base/buffer.hpp"
#include "gpu/engines.hpp"
#include "plan/scanner.hpp"

namespace warpmatch::gpu {

class GpuScanner final : public Scanner, private RemoteText {
 public:
  // `is_resident`: texts are in the device's memory already.
  GpuScanner(const Program& program, bool is_resident);
  GpuScanner(const GpuScanner&) = delete;
  GpuScanner& operator=(const GpuScanner&) = delete;
  ~GpuScanner() override;

  char* stage(std::size_t bytes) override;
  void load(std::string_view text) override;
  void start(Range range, std::size_t capacity) override;
  Found finish() override;
  RemoteText* remote() override { return is_resident_ ? this : nullptr; }

 private:
  void attempt();
  void load_packed(std::string_view text, const Packing& packing);
  std::string_view fetch(std::span<const Range> parts) override;

  const Program& program_;
  Device& device_;
  const bool is_resident_;
  std::unique_ptr<Lane> lane_;
  std::string_view text_;  // In the device's memory.
  Range range_{};
  std::size_t capacity_ = 0;
  std::size_t expected_ = 0;  // Ends that come back with the count, which spares most scans a second wait.
  u64 last_count_ = 0;
  Buffer fetched_text_;
};

}  // namespace warpmatch::gpu
