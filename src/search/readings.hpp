// The texts of one search, and which of them a worker takes its next chunk from.
//
// That is the earliest that keeps nobody waiting, so all workers share a large plain file. When each that is open has a
// reader, as while it is decompressed, the next is opened. A pipe is opened only when all before it are done with.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/chunk.hpp"
#include "warpmatch/text.hpp"

namespace warpmatch {

// One text, from its opening until its last parcel has been delivered.
struct Reading {
  enum class State : std::uint8_t { unopened, opening, open };

  std::uint64_t index = 0;
  std::string path = "-";
  std::string escaped_path = "-";
  std::optional<File> own_file;
  const File* file = nullptr;           // Null unless it is a file that could be opened.
  std::unique_ptr<ChunkSource> source;  // Yields any error of the opening.
  std::optional<std::uint64_t> size;
  State state = State::open;
};

class Readings {
 public:
  using MakeSource = std::function<std::unique_ptr<ChunkSource>(File&)>;

  Readings(std::unique_ptr<ChunkSource> source, const std::string& path);
  Readings(const Files& files, MakeSource make_source);

  // Null if there is one text.
  [[nodiscard]] const Files* files() const { return files_; }
  [[nodiscard]] bool has_more_files() const { return has_upcoming_; }

  // Null when no chunk is left. With `stays_near`, no file is begun before the earlier ones have been read.
  std::shared_ptr<Reading> choose(bool stays_near);
  // Whether it is the earliest that has chunks left.
  [[nodiscard]] bool is_first(const Reading& reading) const;
  // No more of its chunks are wanted.
  void retire(const Reading& reading);
  // Its last parcel has been delivered.
  void finish(Reading& reading);
  void cancel();

 private:
  [[nodiscard]] std::shared_ptr<Reading> least_busy(bool stays_near) const;
  [[nodiscard]] bool may_begin_another(bool stays_near) const;
  void look_ahead();
  // False if it has to wait for its turn.
  bool open(Reading& reading, std::unique_lock<std::mutex>& lock);
  void make_source(Reading& reading, File* opened) const;

  const Files* files_ = nullptr;
  MakeSource make_source_;
  std::uint64_t most_open_ = 1;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Reading>> active_;  // Those with chunks left, in order.
  std::string upcoming_;
  std::atomic<bool> has_upcoming_ = false;
  std::uint64_t begun_ = 0;
  std::uint64_t finished_ = 0;
  std::size_t unopened_ = 0;
};

}  // namespace warpmatch
