#include "io/file_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/fail.hpp"
#include "base/stop.hpp"

namespace warpmatch::io {
namespace {

constexpr int kCancelCheckMilliseconds = 20;
constexpr int kSlowPipeMilliseconds = 5;  // A writer that pauses longer gets an answer to what it has sent.
constexpr int kPipeBytes = kMiB;          // The most that Linux grants by default.
// Below this a file is read to its real end, because those in /proc and /sys misstate their size.
constexpr std::uint64_t kLeastClaimedBytes = 64 * kKiB;

int open_path(const std::string& path) {
  if (path.find('\0') != std::string::npos) fail(ErrorKind::input, "{}: a path cannot hold a NUL", escape(path));
  if (path == "-") return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  // A named pipe's writer is then waited for in `read`, which can be stopped.
  struct stat status{};
  const bool must_not_wait =
      current_stop_token().stop_possible() && stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
  return open(path.c_str(), O_RDONLY | O_CLOEXEC | (must_not_wait ? O_NONBLOCK : 0));
}

}  // namespace

FileStream::FileStream(const std::string& path)
    : name_(path == "-" ? "standard input" : escape(path)), file_(open_path(path)), is_standard_input_(path == "-") {
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0) fail_with(errno);
  identity_ = {status.st_dev, status.st_ino};
  if (S_ISDIR(status.st_mode)) fail_with(EISDIR);
  if (S_ISFIFO(status.st_mode)) fcntl(file_.get(), F_SETPIPE_SZ, kPipeBytes);
  if (S_ISREG(status.st_mode)) {
    size_ = static_cast<std::uint64_t>(status.st_size);
    // It is read at offsets, so that `leave_at` can move it at any time.
    if (is_standard_input_) {
      position_ = static_cast<std::uint64_t>(std::max<off_t>(lseek(file_.get(), 0, SEEK_CUR), 0));
      is_read_at_offsets_ = status.st_size > 0 && lseek(file_.get(), 0, SEEK_END) >= 0;
    }
  }
}

void FileStream::leave_at(std::uint64_t offset) const {
  if (is_read_at_offsets_) lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET);
}

void FileStream::narrow(std::uint64_t from, std::uint64_t to) {
  position_ = from;
  size_ = to;
  is_claimed_ = true;
}

void FileStream::close() {
  if (!is_standard_input_) file_.close();
}

bool FileStream::can_be_read_early(const std::string& path) {
  struct stat status{};
  return path != "-" && (stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode));
}

std::size_t FileStream::read(std::span<char> out) {
  while (!cancelled_) {
    stop_if_asked();
    if (!wait_for_input(kCancelCheckMilliseconds)) continue;
    const ssize_t size = is_read_at_offsets_ ? pread(file_.get(), out.data(), out.size(), static_cast<off_t>(position_))
                                             : ::read(file_.get(), out.data(), out.size());
    if (size == 0 && has_shrunk()) fail_as_shrunk();
    if (size >= 0) {
      position_ += static_cast<std::uint64_t>(size);
      return static_cast<std::size_t>(size);
    }
    if (errno != EINTR && errno != EAGAIN) fail_with(errno);
  }
  return 0;
}

Claim FileStream::claim(std::span<char> out) {
  const std::uint64_t left = remaining().value_or(0);
  if (!is_claimed_ && left < kLeastClaimedBytes) return ByteStream::claim(out);
  is_claimed_ = true;
  out = out.first(std::min<std::uint64_t>(out.size(), left));
  const std::uint64_t offset = std::exchange(position_, position_ + out.size());
  return {out.size(), out.size() == left,
          [this, offset, out](std::span<char>& unfilled) { fill_from(offset, unfilled = out); }};
}

bool FileStream::is_ready() const { return wait_for_input(kSlowPipeMilliseconds); }

std::optional<std::uint64_t> FileStream::remaining() const {
  // Files in /proc claim to be empty.
  return size_ && *size_ >= position_ ? std::optional(*size_ - position_) : std::nullopt;
}

void FileStream::fill_from(std::uint64_t offset, std::span<char>& out) const {
  while (!out.empty()) {
    const ssize_t size = pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (size == 0) fail_as_shrunk();
    if (size < 0 && errno != EINTR) fail_with(errno);
    if (size < 0) continue;
    offset += static_cast<std::uint64_t>(size);
    out = out.subspan(static_cast<std::size_t>(size));
  }
}

// Files in /sys end before their stated size too, but go on stating it.
bool FileStream::has_shrunk() const {
  struct stat status{};
  return remaining() > 0 && fstat(file_.get(), &status) == 0 && static_cast<std::uint64_t>(status.st_size) < size_;
}

void FileStream::fail_as_shrunk() const {
  fail(ErrorKind::input, "{}: the file became shorter while it was being read", name_);
}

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
