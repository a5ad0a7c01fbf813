#include "io/file_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"

namespace warpmatch::io {
namespace {

constexpr int kCancelCheckMilliseconds = 20;
constexpr int kSlowPipeMilliseconds = 5;  // A writer that pauses longer gets an answer to what it has sent.
constexpr int kPipeBytes = kMiB;          // The most that Linux grants by default.

int open_path(const std::string& path) {
  if (path.find('\0') != std::string::npos) fail(ErrorKind::input, "{}: a path cannot hold a NUL", escape(path));
  return path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

}  // namespace

FileStream::FileStream(const std::string& path)
    : name_(path == "-" ? "standard input" : escape(path)), file_(open_path(path)) {
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0) fail_with(errno);
  if (S_ISDIR(status.st_mode)) fail_with(EISDIR);
  if (S_ISFIFO(status.st_mode)) fcntl(file_.get(), F_SETPIPE_SZ, kPipeBytes);
  if (S_ISREG(status.st_mode)) {
    size_ = static_cast<std::uint64_t>(status.st_size);
    if (path == "-") position_ = static_cast<std::uint64_t>(std::max<off_t>(lseek(file_.get(), 0, SEEK_CUR), 0));
  }
}

std::size_t FileStream::read(std::span<char> out) {
  while (!cancelled_) {
    if (!wait_for_input(kCancelCheckMilliseconds)) continue;
    const ssize_t size = ::read(file_.get(), out.data(), out.size());
    if (size >= 0) {
      position_ += static_cast<std::uint64_t>(size);
      return static_cast<std::size_t>(size);
    }
    if (errno != EINTR && errno != EAGAIN) fail_with(errno);
  }
  return 0;
}

bool FileStream::is_ready() const { return wait_for_input(kSlowPipeMilliseconds); }

std::optional<std::uint64_t> FileStream::remaining() const {
  // Files in /proc claim to be empty.
  return size_ && *size_ >= position_ ? std::optional(*size_ - position_) : std::nullopt;
}

void FileStream::read_at(std::uint64_t offset, std::span<char> out) const {
  while (!out.empty()) {
    const ssize_t size = pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (size == 0) fail(ErrorKind::input, "{}: the file became shorter while it was being read", name_);
    if (size < 0 && errno != EINTR) fail_with(errno);
    if (size < 0) continue;
    offset += static_cast<std::uint64_t>(size);
    out = out.subspan(static_cast<std::size_t>(size));
  }
}

void FileStream::skip_to_end() const { lseek(file_.get(), 0, SEEK_END); }

bool FileStream::wait_for_input(int milliseconds) const {
  if (size_) return true;
  pollfd request{.fd = file_.get(), .events = POLLIN, .revents = 0};
  const int ready = poll(&request, 1, milliseconds);
  if (ready < 0 && errno != EINTR) fail_with(errno);
  return ready > 0;
}

void FileStream::fail_with(int error_number) const {
  fail(ErrorKind::input, "{}: {}", name_, std::generic_category().message(error_number));
}

}  // namespace warpmatch::io
