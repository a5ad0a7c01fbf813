// Standard output and error, and the exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "warpmatch/text.hpp"

namespace warpmatch::cli {

constexpr int kExitSuccess = 0;
constexpr int kExitNothingSelected = 1;
constexpr int kExitError = 2;

enum class When : std::uint8_t { on_a_terminal, always, never };

// Unbuffered. A closed pipe ends the process silently, and any other failure with a message.
void print(std::string_view text);
// Nothing unless `print` writes to a regular file.
std::optional<FileIdentity> output_file();
bool is_directory(const std::string& path);
// Of this path, or of standard input for `-`. Nothing for a pipe, and 0 for a path that cannot be read.
std::optional<std::uint64_t> stored_size(const std::string& path);
// To standard error.
void remark(std::string_view text);
void complain(std::string_view message);
// Whether standard error is a terminal that this process may draw on.
bool can_show_status();
// Replaces the line of status, which is erased before anything else is written to the terminal.
void show_status(std::string_view line);

bool shows_colour(When when);
// `colour` holds the parameters of an SGR sequence, or is empty.
std::string painted(std::string_view text, std::string_view colour);
std::string decimal(double value, int digits);

// Ends the process without unwinding: a GPU that is still starting, or CUDA's own shutdown, would only make it wait.
[[noreturn]] void leave(int status);

}  // namespace warpmatch::cli
