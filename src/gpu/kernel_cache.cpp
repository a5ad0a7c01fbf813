#include "gpu/kernel_cache.hpp"

#include <fcntl.h>
#include <isa-l/crc64.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <tuple>
#include <vector>

#include "base/bytes.hpp"
#include "base/descriptor.hpp"
#include "base/formatted.hpp"
#include "base/machine.hpp"

namespace warpmatch::gpu {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr std::string_view kPrefix = "kernel-";

std::uint64_t checksum(std::string_view bytes) {
#ifdef __x86_64__
  // For this sum, ISA-L 2.30 takes SSE4 to imply carry-less multiplication.
  if (!__builtin_cpu_supports("pclmul")) return crc64_ecma_refl_base(0, as_bytes(bytes.data()), bytes.size());
#endif
  return crc64_ecma_refl(0, as_bytes(bytes.data()), bytes.size());
}

std::string file_content(std::string_view key, std::string_view code) {
  return formatted("warpmatch-kernel {} {} {:016x}\n{}{}", kFormatVersion, key.size(), checksum(code), key, code);
}

}  // namespace

std::string KernelCache::default_folder() {
  if (!environment("WARPMATCH_NO_CACHE").empty()) return {};
  if (const auto cache = environment("XDG_CACHE_HOME"); cache.starts_with('/'))
    return std::string(cache) + "/warpmatch";
  if (const auto home = environment("HOME"); home.starts_with('/')) return std::string(home) + "/.cache/warpmatch";
  return {};
}

std::optional<std::string> KernelCache::load(std::string_view key) const {
  if (!is_private()) return std::nullopt;
  const Descriptor file(open(path_for(key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || static_cast<std::uint64_t>(status.st_size) > capacity_) {
    return std::nullopt;
  }
  std::string content(static_cast<std::size_t>(status.st_size), '\0');
  if (read(file.get(), content.data(), content.size()) != status.st_size) return std::nullopt;
  std::string code = content.substr(std::min(content.size(), file_content(key, {}).size()));
  if (content != file_content(key, code)) return std::nullopt;
  return code;
}

void KernelCache::store(std::string_view key, std::string_view code) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  fs::create_directories(fs::path(folder_).parent_path(), ignored);
  mkdir(folder_.c_str(), S_IRWXU);
  if (!is_private()) return;

  const std::string path = path_for(key);
  const std::string content = file_content(key, code);
  std::string draft = path + ".XXXXXX";
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return;
  const bool is_whole = write(file.get(), content.data(), content.size()) == static_cast<ssize_t>(content.size());
  if (!is_whole || rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
  evict();
}

std::string KernelCache::path_for(std::string_view key) const {
  return formatted("{}/{}{:016x}", folder_, kPrefix, checksum(key));
}

// Whoever can write here can run code on this user's GPU.
bool KernelCache::is_private() const {
  struct stat status{};
  return stat(folder_.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void KernelCache::evict() const {
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder_, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    std::error_code vanished;
    const std::uint64_t size = entry->file_size(vanished);
    if (!vanished && entry->path().filename().string().starts_with(kPrefix)) {
      files.emplace_back(entry->last_write_time(vanished), size, entry->path());
    }
  }
  std::ranges::sort(files, std::greater());
  std::uint64_t total = 0;
  for (const auto& [time, size, path] : files) {
    total += size;
    if (total > capacity_) fs::remove(path, error);
  }
}

}  // namespace warpmatch::gpu
