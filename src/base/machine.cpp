#include "base/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <thread>
#include <vector>

#include "base/characters.hpp"
#include "base/descriptor.hpp"
#include "base/formatted.hpp"

namespace warpmatch {
namespace {

// Empty if it cannot be read.
std::string read_small_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return {};
  std::array<char, 4096> bytes{};
  const ssize_t size = read(file.get(), bytes.data(), bytes.size());
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

// 0 for "max", "-1" and anything else that sets no limit.
std::uint64_t leading_number(std::string_view text) {
  std::uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

// The folders of this process's cgroup and of its ancestors, since any of them may set the limit.
std::vector<std::string> cgroup_folders(const CgroupPaths& paths, std::string_view controller) {
  std::vector<std::string> folders;
  const std::string membership = read_small_file(paths.membership);
  for (std::string_view rest = membership; !rest.empty();) {
    std::string_view line = take_line(rest);  // "id:controllers:path"; version 2 names no controllers.
    line.remove_prefix(line.find(':') + 1);
    const std::string controllers(line.substr(0, line.find(':')));
    if (!controllers.empty() &&
        formatted(",{},", controllers).find(formatted(",{},", controller)) == std::string::npos) {
      continue;
    }
    std::string_view path = line.substr(line.find(':') + 1);
    if (path == "/") path = {};
    for (;; path = path.substr(0, path.rfind('/'))) {
      folders.push_back(paths.root + "/" + controllers + std::string(path) + "/");
      if (path.find('/') == std::string_view::npos) break;
    }
  }
  return folders;
}

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

unsigned usable_cores(const CgroupPaths& paths) {
  cpu_set_t mask;
  std::uint64_t cores = sched_getaffinity(0, sizeof mask, &mask) == 0 ? static_cast<unsigned>(CPU_COUNT(&mask))
                                                                      : std::thread::hardware_concurrency();
  for (const std::string& folder : cgroup_folders(paths, "cpu")) {
    std::string limit = read_small_file(folder + "cpu.max");  // "quota period"
    if (limit.empty()) {
      limit = read_small_file(folder + "cpu.cfs_quota_us");
      if (leading_number(limit) > 0) limit.append(" ").append(read_small_file(folder + "cpu.cfs_period_us"));
    }
    const std::uint64_t quota = leading_number(limit);
    const std::uint64_t period = leading_number(std::string_view(limit).substr(limit.find(' ') + 1));
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  }
  return static_cast<unsigned>(std::max<std::uint64_t>(cores, 1));
}

std::uint64_t usable_descriptors() { return static_cast<std::uint64_t>(sysconf(_SC_OPEN_MAX)); }

std::uint64_t usable_memory(const CgroupPaths& paths) {
  auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  for (const std::string& folder : cgroup_folders(paths, "memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (const std::uint64_t limit = leading_number(read_small_file(folder + name)); limit > 0) {
        memory = std::min(memory, limit);
      }
    }
  }
  return memory;
}

void reserve_descriptors(std::uint64_t count) {
  const Descriptor any(open("/", O_PATH | O_CLOEXEC));
  const Descriptor high(fcntl(any.get(), F_DUPFD_CLOEXEC, static_cast<int>(count)));
}

}  // namespace warpmatch
