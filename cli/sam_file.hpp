// SAM names every record and its length above the first row, so the rows wait in a temporary file until the text ends.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

namespace warpmatch::cli {

class SamFile {
 public:
  SamFile();

  void add_record(std::string_view name, std::uint64_t length);
  void add_rows(std::string_view rows);
  // Prints all that is left.
  void finish();

 private:
  std::unordered_set<std::string> names_;
  std::string header_;
  std::string rows_;  // Those that follow the spool's.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_;
};

}  // namespace warpmatch::cli
