// All hits in one array. Copying them there is more than one core can do at a GPU's rate, so the serial step only
// gives each parcel its place, and any worker copies it.
#pragma once

#include <mutex>
#include <shared_mutex>
#include <vector>

#include "search/output.hpp"

namespace warpmatch {

class HitOutput final : public Output {
 public:
  explicit HitOutput(const MemoryBudget& budget) : budget_(budget) {}

  [[nodiscard]] Detail detail() const override { return Detail::positions; }
  bool deliver(Parcel& parcel) override;
  void help() override;
  Hits take_hits();

 private:
  struct Placed {
    std::size_t index;
    std::vector<Hit> hits;
  };

  void grow(std::size_t needed);
  bool reallocate(std::size_t capacity);

  const MemoryBudget& budget_;
  double share_done_ = 0;

  std::shared_mutex array_mutex_;  // Shared while hits are copied in.
  Hits hits_;
  std::size_t capacity_ = 0;

  std::mutex lists_mutex_;
  std::vector<Placed> to_copy_;
  std::vector<std::vector<Hit>> spares_;
};

}  // namespace warpmatch
