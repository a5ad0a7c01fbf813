#include "terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

namespace warpmatch::cli {
namespace {

// Returns errno, or 0.
int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = write(descriptor, text.data(), text.size());
    if (size >= 0) {
      text.remove_prefix(static_cast<std::size_t>(size));
    } else if (errno == EAGAIN) {
      pollfd request{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&request, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

constexpr std::string_view kEraseLine = "\r\x1B[K";
bool shows_status = false;

void erase_status() {
  if (std::exchange(shows_status, false)) write_all(STDERR_FILENO, kEraseLine);
}

bool describe_input(const std::string& path, struct stat& input) {
  return (path == "-" ? fstat(STDIN_FILENO, &input) : stat(path.c_str(), &input)) == 0;
}

}  // namespace

void print(std::string_view text) {
  if (shows_status && isatty(STDOUT_FILENO) != 0) erase_status();
  const int error = write_all(STDOUT_FILENO, text);
  if (error == 0) return;
  if (error == EPIPE) leave(kExitSuccess);
  complain("cannot write the output: " + std::generic_category().message(error));
  leave(kExitError);
}

bool is_output_file(const std::string& path) {
  struct stat output{};
  struct stat input{};
  return fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) && describe_input(path, input) &&
         input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

std::optional<std::uint64_t> stored_size(const std::string& path) {
  struct stat input{};
  if (!describe_input(path, input) || S_ISDIR(input.st_mode)) return 0;
  return S_ISREG(input.st_mode) ? std::optional(static_cast<std::uint64_t>(input.st_size)) : std::nullopt;
}

void remark(std::string_view text) {
  erase_status();
  write_all(STDERR_FILENO, text);
}

bool can_show_status() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void show_status(std::string_view line) {
  // A job in the background leaves the terminal to the shell.
  if (const pid_t owner = tcgetpgrp(STDERR_FILENO); owner > 0 && owner != getpgrp()) return;
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) line = line.substr(0, window.ws_col - 1U);
  write_all(STDERR_FILENO, std::string(kEraseLine).append(line));
  shows_status = true;
}

void complain(std::string_view message) { remark("warpmatch: " + std::string(message) + "\n"); }

void leave(int status) {
  erase_status();
  _exit(status);
}

}  // namespace warpmatch::cli
