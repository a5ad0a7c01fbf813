// Runs a plan on the calling thread.
#pragma once

#include <memory>

#include "base/buffer.hpp"
#include "plan/plan.hpp"
#include "plan/scanner.hpp"

namespace warpmatch::cpu {

class CpuScanner final : public Scanner {
 public:
  explicit CpuScanner(const Plan& plan) : plan_(plan) {}

  char* stage(std::size_t bytes) override;
  void load(std::string_view text) override { text_ = text; }
  void start(Range range, std::size_t capacity) override;
  Found finish() override;

 private:
  const Plan& plan_;
  Buffer staging_;
  std::string_view text_;
  Range range_{};
  std::size_t capacity_ = 0;
  std::unique_ptr<End[]> ends_;
  std::size_t allocated_ = 0;
};

}  // namespace warpmatch::cpu
