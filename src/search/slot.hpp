// A chunk under way, and the scanner that has it. Under `auto`, work that a GPU fails at is done again on the CPU.
#pragma once

#include <optional>

#include "cpu/scanner.hpp"
#include "gpu/scanner.hpp"
#include "search/courier.hpp"

namespace warpmatch {

class Slot final : public Staging {
 public:
  Slot(Courier& courier, std::size_t lane)
      : courier_(courier),
        pipeline_(courier.pipeline()),
        lane_(lane),
        cpu_(pipeline_.job().plan),
        excerpt_(pipeline_.job().plan) {}

  // Chooses a scanner and reads the next chunk into it. False if there is none.
  // An error about the text sets `chunk().sequence`, and any other leaves it kNoSequence.
  bool take(std::shared_ptr<Reading> reading);
  // Chooses a scanner, for a `look_at`.
  void begin(std::shared_ptr<Reading> reading);
  // Makes the chunk a part of some text, as one record.
  void look_at(std::string_view text, Range owned);
  void start(Range range, std::size_t capacity);
  // A GPU would need a round trip for each scan that `is_split_off` a dense range, so it saves nothing on those.
  Found finish(bool is_split_off = false);
  // Counts the chunk as done.
  void release();

  static constexpr std::uint64_t kNoSequence = ~std::uint64_t{0};
  [[nodiscard]] const std::shared_ptr<Reading>& reading() const { return reading_; }
  [[nodiscard]] const Chunk& chunk() const { return chunk_; }
  // Null if the chunk is scanned as it stands.
  [[nodiscard]] const Excerpt* excerpt() const { return has_excerpt_ ? &excerpt_ : nullptr; }
  [[nodiscard]] const Chunk& scanned() const { return has_excerpt_ ? excerpt_.chunk() : chunk_; }
  [[nodiscard]] bool is_on_gpu() const { return program_ != nullptr; }
  RemoteText* remote() { return scanner().remote(); }

 private:
  char* stage(std::size_t bytes) override;
  Scanner& scanner();
  // Runs `step`. False if the GPU failed at it, and the slot is now on the CPU.
  template <class Step>
  bool attempt(Step step);

  Courier& courier_;
  Pipeline& pipeline_;
  const std::size_t lane_;
  cpu::CpuScanner cpu_;
  std::optional<gpu::GpuScanner> gpu_;  // Kept after a failure, since the chunk may lie in its memory.
  const gpu::Program* program_ = nullptr;
  std::shared_ptr<Reading> reading_;
  Chunk chunk_;
  Excerpt excerpt_;
  bool has_excerpt_ = false;
  bool is_loaded_ = false;
  Range range_{};
  std::size_t capacity_ = 0;
  double began_ = 0;
  double scan_seconds_ = 0;
  u64 given_way_ = 0;
};

}  // namespace warpmatch
