// One field of each line of JSON, through simdjson.
#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/chunk.hpp"
#include "base/memory_budget.hpp"

namespace warpmatch::io {

class JsonLines {
 public:
  JsonLines(std::string field, std::string file_name, const MemoryBudget& budget);
  JsonLines(const JsonLines&) = delete;
  JsonLines& operator=(const JsonLines&) = delete;
  ~JsonLines();

  // Whether some of the lines are objects, and none has the field.
  static bool lack(std::string_view lines, std::string_view field);

  // Makes a chunk of whole lines one of their fields. It then ends before the first line that is wrong, whose error is
  // returned. Many threads may call it at once.
  std::exception_ptr decode(Chunk& chunk);

 private:
  class LineParser;

  const std::string field_;
  const std::string file_name_;
  const MemoryBudget& budget_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<LineParser>> idle_;
};

}  // namespace warpmatch::io
