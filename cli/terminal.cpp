#include "terminal.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <system_error>

#include "warpmatch/error.hpp"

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
std::atomic<bool> shows_status = false;

void erase_status() {
  if (shows_status.exchange(false)) write_all(STDERR_FILENO, kEraseLine);
}

// The signal's own action then ends the process at once, whatever its threads are doing.
void on_interrupt(int number) {
  erase_status();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

bool is_real_terminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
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

std::optional<FileIdentity> output_file() {
  struct stat output{};
  if (fstat(STDOUT_FILENO, &output) != 0 || !S_ISREG(output.st_mode)) return std::nullopt;
  return FileIdentity{output.st_dev, output.st_ino};
}

bool is_directory(const std::string& path) {
  struct stat input{};
  return describe_input(path, input) && S_ISDIR(input.st_mode);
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

bool can_show_status() { return is_real_terminal(STDERR_FILENO); }

void show_status(std::string_view line) {
  // A job in the background leaves the terminal to the shell.
  if (const pid_t owner = tcgetpgrp(STDERR_FILENO); owner > 0 && owner != getpgrp()) return;
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0) line = line.substr(0, window.ws_col - 1U);
  if (struct sigaction action{}; sigaction(SIGINT, nullptr, &action) == 0 && action.sa_handler == SIG_DFL)
    std::signal(SIGINT, on_interrupt);
  shows_status = true;
  write_all(STDERR_FILENO, std::string(kEraseLine).append(line));
}

bool shows_colour(When when) {
  const char* no_colour = std::getenv("NO_COLOR");
  return when == When::always || (when == When::on_a_terminal && (no_colour == nullptr || *no_colour == '\0') &&
                                  is_real_terminal(STDOUT_FILENO));
}

std::string painted(std::string_view text, std::string_view colour) {
  if (colour.empty()) return std::string(text);
  return std::string("\33[").append(colour).append("m\33[K").append(text).append("\33[m\33[K");
}

std::string decimal(double value, int digits) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f", digits, value);
  return text.data();
}

void complain(std::string_view message) { remark("warpmatch: " + std::string(message) + "\n"); }

void leave(int status) {
  erase_status();
  _exit(status);
}

}  // namespace warpmatch::cli
