#include "io/mapping.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>

namespace warpmatch::io {

// What the signal handler knows of a mapping. It can take no lock.
struct Mapping::Guard {
  std::atomic<bool> is_taken = false;
  std::atomic<const char*> begin = nullptr;
  std::atomic<std::size_t> size = 0;
  std::atomic<bool> has_faulted = false;
};

namespace {

std::array<Mapping::Guard, 256> guards;
struct sigaction earlier_action;
std::size_t page_size;

void on_bus_error(int number, siginfo_t* details, void* context) {
  for (Mapping::Guard& guard : guards) {
    const char* begin = guard.begin;
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(details->si_addr) - reinterpret_cast<std::uintptr_t>(begin);
    if (begin == nullptr || details->si_code <= 0 || offset >= guard.size) continue;
    guard.has_faulted = true;
    const std::size_t from = offset / page_size * page_size;
    if (mmap(const_cast<char*>(begin) + from, guard.size - from, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
             0) != MAP_FAILED)
      return;
  }
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) return earlier_action.sa_sigaction(number, details, context);
  if (earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN)
    return earlier_action.sa_handler(number);
  sigaction(SIGBUS, &earlier_action, nullptr);
  raise(SIGBUS);
}

bool set_handler() {
  page_size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  return sigaction(SIGBUS, &action, &earlier_action) == 0;
}

}  // namespace

std::unique_ptr<Mapping> Mapping::of(int descriptor, std::size_t size) {
  static const bool kHasHandler = set_handler();
  for (Guard& guard : guards) {
    if (!kHasHandler || guard.is_taken.exchange(true)) continue;
    const void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (address == MAP_FAILED) {
      guard.is_taken = false;
      return nullptr;
    }
    guard.has_faulted = false;
    guard.size = size;
    guard.begin = static_cast<const char*>(address);
    return std::make_unique<Mapping>(descriptor, std::string_view(guard.begin, size), guard);
  }
  return nullptr;
}

Mapping::~Mapping() {
  guard_.begin = nullptr;
  munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  guard_.is_taken = false;
}

// The rest of a shrunken file's last page reads as zeros without a fault.
bool Mapping::is_intact() const {
  struct stat status{};
  return !guard_.has_faulted && fstat(descriptor_, &status) == 0 &&
         static_cast<std::size_t>(status.st_size) >= bytes_.size();
}

void Mapping::forget(std::size_t from, std::size_t to) const {
  if (from < to) madvise(const_cast<char*>(bytes_.data()) + from, to - from, MADV_DONTNEED);
}

}  // namespace warpmatch::io
