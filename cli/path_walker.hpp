// The files that grep's operands stand for, by GNU grep's rules.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warpmatch::cli {

enum class Folders : std::uint8_t { refused, skipped, entered };

struct WalkRules {
  struct Glob {
    std::string pattern;
    bool includes;
  };

  Folders folders = Folders::refused;
  bool follows_links = false;      // Below an operand.
  bool is_working_folder = false;  // The one operand is `.`, and was not given.
  bool skips_devices = false;      // Among the operands.
  bool is_quiet = false;
  std::vector<Glob> files;  // The last that matches decides; if none does, the opposite of the first.
  std::vector<Glob> skipped_folders;
};

class PathWalker {
 public:
  PathWalker(std::span<const std::string> operands, const WalkRules& rules) : operands_(operands), rules_(rules) {}

  // What cannot be read is among them, so that its error comes in its turn.
  std::optional<std::string> next();

 private:
  struct Entry {
    std::string name;
    unsigned char type;
  };
  struct Level {
    std::string prefix;
    std::pair<dev_t, ino_t> identity;
    std::vector<Entry> entries;
    std::size_t taken = 0;
  };

  // Both are true if the path is to be searched.
  bool visit_operand(const std::string& path);
  bool visit_entry(const std::string& path, Entry entry);
  // False if the folder cannot be read.
  bool enter(const std::string& path);

  std::span<const std::string> operands_;
  const WalkRules& rules_;
  std::vector<Level> levels_;
};

}  // namespace warpmatch::cli
