// Puts the output of parallel workers back in order, in bounded memory, with no thread of its own.
//
// Texts follow each other, and so do a text's chunks. A chunk's output is one or more parcels. Whoever adds the parcel
// that is due delivers it, and all that have become due behind it. A worker that is ahead waits once the queue is full,
// so the worker that is due can always go on.
#pragma once

#include <atomic>
#include <compare>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace warpmatch {

struct Turn {
  std::uint64_t text = 0;
  std::uint64_t chunk = 0;

  friend auto operator<=>(Turn, Turn) = default;
};

// What is wanted after a parcel.
enum class Flow : std::uint8_t { more, next_text, nothing };

// Parcel has clear() and weight(), which is its size in bytes.
template <class Parcel>
class OrderedQueue {
 public:
  struct Entry {
    Turn turn;
    Parcel parcel;
    bool ends_chunk;
  };

  // `deliver` must not throw.
  explicit OrderedQueue(std::function<Flow(Parcel&)> deliver) : deliver_(std::move(deliver)) {}

  // Lets this many parcels of this weight wait, or more that are lighter; at first none.
  void set_capacity(std::size_t parcels, std::size_t weight) {
    const std::lock_guard lock(mutex_);
    capacity_ = parcels * weight;
    max_spares_ = parcels;
  }

  // Takes entries that are in order, and gives an empty parcel for its memory. False once the queue is closed.
  bool push(std::vector<Entry> entries, Parcel& spare) {
    const Turn turn = entries.front().turn;
    std::size_t weight = 0;
    for (const Entry& entry : entries) weight += entry.parcel.weight() + sizeof(Entry);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || weight_ < capacity_ || (turn <= due_ && !delivering_); });
    if (closed_) return false;
    weight_ += weight;
    waiting_.emplace(turn, Batch{std::move(entries), weight});
    spare = take_spare();
    if (!delivering_) deliver_due(lock);
    return !closed_;
  }

  // Whether work far ahead would soon have to wait.
  [[nodiscard]] bool is_filling() const { return 2 * weight_ > capacity_; }

  // Drops what is waiting, and all that comes later.
  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

 private:
  struct Batch {
    std::vector<Entry> entries;
    std::size_t weight;
    std::size_t delivered = 0;

    [[nodiscard]] bool is_done() const { return delivered == entries.size(); }
  };

  Parcel take_spare() {
    if (spares_.empty()) return {};
    Parcel spare = std::move(spares_.back());
    spares_.pop_back();
    return spare;
  }

  void deliver_due(std::unique_lock<std::mutex>& lock) {
    delivering_ = true;
    while (!closed_ && !waiting_.empty() && waiting_.begin()->first <= due_) {
      Batch batch = std::move(waiting_.extract(waiting_.begin()).mapped());
      lock.unlock();
      const Turn due = deliver_from(batch, due_);
      Parcel spare;
      if (batch.is_done()) {
        spare = std::move(batch.entries.back().parcel);
        batch = {{}, batch.weight};
      }
      lock.lock();
      due_ = due;
      if (batch.is_done()) {
        weight_ -= batch.weight;
        if (spares_.size() < max_spares_) spares_.push_back(std::move(spare));
      } else {
        const Turn turn = batch.entries[batch.delivered].turn;
        waiting_.emplace_hint(waiting_.lower_bound(turn), turn, std::move(batch));
      }
      changed_.notify_all();
    }
    delivering_ = false;
  }

  // Returns what is due then. An entry that is overdue is of a text that has ended before it.
  Turn deliver_from(Batch& batch, Turn due) {
    while (!closed_ && !batch.is_done() && batch.entries[batch.delivered].turn <= due) {
      Entry& entry = batch.entries[batch.delivered++];
      const Flow flow = entry.turn == due ? deliver_(entry.parcel) : Flow::more;
      entry.parcel.clear();
      if (entry.turn == due && entry.ends_chunk) ++due.chunk;
      if (flow == Flow::next_text) due = {due.text + 1, 0};
      if (flow == Flow::nothing) close();
    }
    return due;
  }

  const std::function<Flow(Parcel&)> deliver_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Turn, Batch> waiting_;  // Equal keys keep the order in which they came.
  std::vector<Parcel> spares_;
  std::size_t max_spares_ = 1;
  std::atomic<std::size_t> capacity_ = 0;
  std::atomic<std::size_t> weight_ = 0;
  Turn due_;
  bool delivering_ = false;
  std::atomic<bool> closed_ = false;
};

}  // namespace warpmatch
