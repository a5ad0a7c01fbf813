// Patterns with all that is made ready for them, and a record of what has been searched.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "search/pipeline.hpp"

namespace warpmatch {

class PreparedQuery {
 public:
  PreparedQuery(PatternList given, const SearchOptions& options, ShortPatterns short_patterns);

  // Throws the first error in the order of the text.
  void run(const SearchJob& job);
  [[nodiscard]] std::string explain() const;
  [[nodiscard]] Usage usage() const;

  const PatternList patterns;
  const Plan plan;
  const Sizes sizes;
  Gpus gpus;

 private:
  mutable std::mutex mutex_;
  std::map<int, Usage::Device> usage_;
};

}  // namespace warpmatch
