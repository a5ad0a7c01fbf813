// What the examples' programs share: arguments, errors and output.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warpmatch/gpu.hpp"

namespace example {

// Throws a warpmatch::Error.
[[noreturn]] void refuse(const std::string& message);
// In quotes, cut short, and safe for a terminal.
std::string shown(std::string_view text);
std::optional<std::int64_t> whole_number(std::string_view text, std::int64_t least, std::int64_t most);
// The same, but refuses other text as that of `what`.
std::int64_t whole_number(std::string_view text, std::int64_t least, std::int64_t most, const std::string& what);

class Arguments {
 public:
  // `options` take a value. `flags` and --help take none.
  Arguments(int argc, char** argv, const std::vector<const char*>& options, const std::vector<const char*>& flags);

  [[nodiscard]] bool has(const std::string& option) const { return values_.contains(option); }
  [[nodiscard]] std::string value(const std::string& option, const std::string& otherwise = {}) const;
  [[nodiscard]] const std::vector<std::string>& operands() const { return operands_; }

 private:
  std::map<std::string, std::string> values_;
  std::vector<std::string> operands_;
};

// Adds --device, --output, --streams, --threads and --check.
class KernelArguments : public Arguments {
 public:
  KernelArguments(int argc, char** argv, std::vector<const char*> options);

  // The one operand; nothing if --generate stands in for it.
  [[nodiscard]] std::optional<std::string> file() const;
  // Nothing for the CPU.
  [[nodiscard]] std::optional<warpmatch::Gpu> gpu() const;
  [[nodiscard]] warpmatch::ChunkOptions chunk_options() const;
};

// Returns the exit status: that of `body`, or 2 after printing its error.
int run_program(const char* name, const std::function<int()>& body);
// Does the work, and prints its time to standard error.
void timed(const std::string& what, const std::function<void()>& work);
// Prints how the results compare with the CPU's, and returns the exit status.
int report_check(std::size_t wrong, std::size_t count, const char* things);
// `-` is standard output.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace example
