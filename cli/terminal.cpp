#include "terminal.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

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

}  // namespace

void print(std::string_view text) {
  const int error = write_all(STDOUT_FILENO, text);
  if (error == 0) return;
  if (error == EPIPE) leave(kExitSuccess);
  complain("cannot write the output: " + std::generic_category().message(error));
  leave(kExitError);
}

bool is_output_file(const std::string& path) {
  struct stat output{};
  struct stat input{};
  return fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) &&
         (path == "-" ? fstat(STDIN_FILENO, &input) : stat(path.c_str(), &input)) == 0 &&
         input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

void remark(std::string_view text) { write_all(STDERR_FILENO, text); }

void complain(std::string_view message) { remark("warpmatch: " + std::string(message) + "\n"); }

void leave(int status) { _exit(status); }

}  // namespace warpmatch::cli
