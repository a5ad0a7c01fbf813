// Standard output and error, and the exit status.
#pragma once

#include <string>
#include <string_view>

namespace warpmatch::cli {

constexpr int kExitSuccess = 0;
constexpr int kExitError = 2;

// Unbuffered. A closed pipe ends the process silently, and any other failure with a message.
void print(std::string_view text);
// Whether this path, or standard input for `-`, is the regular file that `print` writes to.
bool is_output_file(const std::string& path);
// To standard error.
void remark(std::string_view text);
void complain(std::string_view message);

// Ends the process without unwinding: a GPU that is still starting, or CUDA's own shutdown, would only make it wait.
[[noreturn]] void leave(int status);

}  // namespace warpmatch::cli
