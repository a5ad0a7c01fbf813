// The texts of one search, and which of them a worker takes its next chunk from.
//
// That is the earliest that keeps nobody waiting, so all workers share a large plain file. When each that is open has a
// reader, as while it is decompressed, the next is opened. A pipe is opened only when all before it are done with, and
// nobody goes past it meanwhile: all might then wait to hand in what follows it.
//
// Small files would spend longer at the lock than in the search, so a worker opens a batch, and keeps them as its own.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/arithmetic.hpp"
#include "base/chunk.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch {

// One text, from its opening until its last parcel has been delivered.
struct Reading {
  enum class State : std::uint8_t { unopened, awaits_turn, shared, own };

  std::uint64_t index = 0;
  std::string path = "-";
  std::string escaped_path = "-";
  std::optional<File> own_file;
  const File* file = nullptr;           // Null unless it is a file that could be opened.
  std::unique_ptr<ChunkSource> source;  // Yields any error of the opening. Of an own one, only its worker may use it.
  std::optional<std::uint64_t> size;
  State state = State::shared;
};

class Readings {
 public:
  using MakeSource = std::function<std::unique_ptr<ChunkSource>(File&, std::uint64_t index)>;
  using List = std::deque<std::shared_ptr<Reading>>;  // In order.

  struct Request {
    unsigned workers;
    std::size_t most_own_bytes;
    bool stays_near;  // No file is begun before the earlier ones have been read.
  };

  Readings(std::unique_ptr<ChunkSource> source, const std::string& path);
  Readings(const Files& files, FileOptions options, MakeSource make_source);

  // Null if there is one text.
  [[nodiscard]] const Files* files() const { return files_; }
  [[nodiscard]] std::uint64_t most_open() const { return most_open_; }
  [[nodiscard]] bool has_more_files() const { return has_upcoming_; }

  // A shared reading, or the first of those that it puts in the empty `own`. Null when no chunk is left for others.
  std::shared_ptr<Reading> choose(const Request& request, List& own);
  // Whether it is the earliest of the shared that has chunks left.
  [[nodiscard]] bool is_first(const Reading& reading) const;
  [[nodiscard]] bool is_finished(const Reading& reading) const { return reading.index < finished_; }
  // No more chunks of a shared one are wanted.
  void retire(const Reading& reading);
  // Its last parcel has been delivered.
  void finish(Reading& reading);
  void cancel();

 private:
  static constexpr std::uint64_t kNever = ~std::uint64_t{0};

  struct Offer {
    std::shared_ptr<Reading> least_busy;
    std::uint64_t wake_at = kNever;  // With so many finished, there will be more.
  };

  // Fills the batch with files to open, unless an earlier one has no reader.
  Offer look_for_work(const Request& request, List& batch);
  void begin_files(std::size_t count, List& batch);
  void look_ahead();
  // Leaves in the batch those that are now the worker's own. Returns the first that is shared, if it is open.
  std::shared_ptr<Reading> open(List& batch, std::size_t most_own_bytes, std::unique_lock<std::mutex>& lock);
  void make_source(Reading& reading, File* opened) const;

  const Files* files_ = nullptr;
  FileOptions options_;
  MakeSource make_source_;
  std::uint64_t most_open_ = 1;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  List active_;                          // Those with chunks left that are in no worker's hands.
  std::weak_ptr<Reading> retired_pipe_;  // A worker may still be waiting in it. Only one is open at a time.
  std::string upcoming_;
  std::atomic<bool> has_upcoming_ = false;
  bool is_cancelled_ = false;
  unsigned openers_ = 0;
  std::uint64_t begun_ = 0;
  alignas(kCacheLine) std::atomic<std::uint64_t> finished_ = 0;
  std::atomic<std::uint64_t> wake_at_ = kNever;
};

}  // namespace warpmatch
