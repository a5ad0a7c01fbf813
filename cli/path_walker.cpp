#include "path_walker.hpp"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <ranges>
#include <utility>

#include "terminal.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch::cli {
namespace {

// A glob may match the whole name, or what follows any slash in it.
bool is_left_out(const std::string& name, std::span<const WalkRules::Glob> globs) {
  for (const auto& [pattern, includes] : std::views::reverse(globs)) {
    for (std::size_t at = 0; at < name.size(); ++at) {
      if ((at == 0 || name[at - 1] == '/') && fnmatch(pattern.c_str(), &name[at], 0) == 0) return !includes;
    }
  }
  return !globs.empty() && globs.front().includes;
}

}  // namespace

std::optional<std::string> PathWalker::next() {
  while (!levels_.empty() || !operands_.empty()) {
    if (levels_.empty()) {
      const std::string& path = std::exchange(operands_, operands_.subspan(1)).front();
      if (visit_operand(path)) return path;
    } else if (Level& level = levels_.back(); level.taken < level.entries.size()) {
      Entry& entry = level.entries[level.taken++];
      std::string path = level.prefix + entry.name;
      if (path == "-") path = "./-";
      if (visit_entry(path, std::move(entry))) return path;
    } else {
      levels_.pop_back();
    }
  }
  return std::nullopt;
}

bool PathWalker::visit_operand(const std::string& path) {
  const bool takes_all = rules_.folders == Folders::refused && rules_.files.empty() && rules_.skipped_folders.empty() &&
                         !rules_.skips_devices;
  struct stat status{};
  if (takes_all || path == "-" || stat(path.c_str(), &status) != 0) return true;
  if (!S_ISDIR(status.st_mode))
    return (S_ISREG(status.st_mode) || !rules_.skips_devices) && !is_left_out(path, rules_.files);
  if (rules_.folders == Folders::skipped || (!rules_.is_working_folder && is_left_out(path, rules_.skipped_folders)))
    return false;
  return rules_.folders == Folders::refused || !enter(path);
}

bool PathWalker::visit_entry(const std::string& path, Entry entry) {
  if (entry.type == DT_UNKNOWN || (entry.type == DT_LNK && rules_.follows_links)) {
    struct stat status{};
    const bool is_found = (rules_.follows_links ? stat : lstat)(path.c_str(), &status) == 0;
    entry.type = is_found ? static_cast<unsigned char>(IFTODT(status.st_mode)) : static_cast<unsigned char>(DT_REG);
  }
  if (entry.type == DT_DIR) return !is_left_out(entry.name, rules_.skipped_folders) && !enter(path);
  return entry.type == DT_REG && !is_left_out(entry.name, rules_.files);
}

bool PathWalker::enter(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  struct stat status{};
  if (!folder || fstat(dirfd(folder.get()), &status) != 0) return false;
  Level level{.prefix = path.substr(0, path.find_last_not_of('/') + 1) + '/',
              .identity = {status.st_dev, status.st_ino},
              .entries = {}};
  if (levels_.empty() && rules_.is_working_folder) level.prefix.clear();
  if (std::ranges::count(levels_, level.identity, &Level::identity) > 0) {
    if (!rules_.is_quiet) complain("warning: " + escape(path) + ": recursive directory loop");
    return true;
  }
  for (const dirent* entry = nullptr; errno = 0, (entry = readdir(folder.get())) != nullptr;) {
    if (const std::string_view name = entry->d_name; name != "." && name != "..")
      level.entries.push_back({std::string(name), entry->d_type});
  }
  if (errno != 0) return false;
  levels_.push_back(std::move(level));
  return true;
}

}  // namespace warpmatch::cli
