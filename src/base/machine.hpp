// What this process may use.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace warpmatch {

// Empty if unset.
std::string_view environment(const char* name);

// Where the kernel describes this process's cgroups.
struct CgroupPaths {
  std::string membership = "/proc/self/cgroup";
  std::string root = "/sys/fs/cgroup";
};

// The cores of the affinity mask, within the cgroup's CPU quota.
unsigned usable_cores(const CgroupPaths& paths = {});

// What `Resources::threads` comes to.
inline unsigned threads_for(unsigned asked) { return asked != 0 ? asked : usable_cores(); }

// The machine's memory in bytes, within the cgroup's limit.
std::uint64_t usable_memory(const CgroupPaths& paths = {});

// How many files may be open at once.
std::uint64_t usable_descriptors();
// Makes room for so many. Once there are threads, each growth of the kernel's table stops them for milliseconds.
void reserve_descriptors(std::uint64_t count);

// Seconds on a steady clock.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace warpmatch
