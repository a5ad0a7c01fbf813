#include "search/hit_output.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/huge_pages.hpp"

namespace warpmatch {

void Hits::Free::operator()(Hit* hits) const noexcept { std::free(hits); }

bool HitOutput::deliver(Parcel& parcel) {
  share_done_ += parcel.share_of_text;
  if (parcel.hits.empty()) return true;
  const std::size_t index = hits_.size_;
  if (const std::size_t needed = index + parcel.hits.size(); needed > capacity_) grow(needed);
  hits_.size_ += parcel.hits.size();

  const std::lock_guard lock(lists_mutex_);
  if (spares_.empty()) spares_.emplace_back();
  to_copy_.push_back({index, std::exchange(parcel.hits, std::move(spares_.back()))});
  spares_.pop_back();
  return true;
}

void HitOutput::help() {
  for (std::unique_lock lock(lists_mutex_); !to_copy_.empty();) {
    Placed placed = std::move(to_copy_.back());
    to_copy_.pop_back();
    lock.unlock();
    {
      const std::shared_lock array_lock(array_mutex_);
      map_pages_ahead(hits_.data(), placed.index * sizeof(Hit), (placed.index + placed.hits.size()) * sizeof(Hit));
      std::ranges::copy(placed.hits, hits_.data() + placed.index);
    }
    placed.hits.clear();
    lock.lock();
    spares_.push_back(std::move(placed.hits));
  }
}

Hits HitOutput::take_hits() {
  if (hits_.size_ < capacity_) reallocate(hits_.size_);
  return std::move(hits_);
}

// Growing stops every worker, so this aims beyond the final size. Pages that stay unused are never touched.
void HitOutput::grow(std::size_t needed) {
  constexpr double kMargin = 2;
  constexpr double kBoldestGuess = 4096;
  budget_.require(needed * sizeof(Hit), "keeping all the hits");
  const double factor = share_done_ > 0 ? std::clamp(kMargin / share_done_, kMargin, kBoldestGuess) : kMargin;
  auto capacity = static_cast<std::size_t>(static_cast<double>(needed) * factor);
  if (!budget_.allows(capacity * sizeof(Hit))) capacity = budget_.limit() / sizeof(Hit);
  for (; !reallocate(capacity); capacity = std::max(needed, capacity / 2)) {
    if (capacity == needed) throw std::bad_alloc();
  }
  prefer_huge_pages(hits_.data());
}

bool HitOutput::reallocate(std::size_t capacity) {
  const std::lock_guard lock(array_mutex_);
  Hit* old = hits_.data_.release();
  auto* moved = static_cast<Hit*>(std::realloc(old, capacity * sizeof(Hit)));
  hits_.data_.reset(moved != nullptr ? moved : old);
  if (moved != nullptr) capacity_ = capacity;
  return moved != nullptr;
}

}  // namespace warpmatch
