// The warpmatch command: picks a subcommand, and turns exceptions into messages.
#include <fmt/core.h>

#include <new>
#include <span>

#include "find.hpp"
#include "options.hpp"
#include "terminal.hpp"
#include "warpmatch/warpmatch.hpp"

namespace warpmatch::cli {
namespace {

constexpr std::string_view kOverview = R"(Usage: warpmatch COMMAND [options]

Finds one pattern or millions, exactly or within k errors, on SIMD cores and NVIDIA GPUs.

Commands:
  find      print every hit, one row each (see warpmatch find --help)
  devices   list what this machine can use, and why not more

Options:
  --help      print this text
  --version   print the version
)";

void run_devices(std::span<char*> arguments) {
  if (arguments.size() > 1) throw UsageError("devices takes no arguments");
  for (const auto& [name, usable, description] : list_devices()) {
    print(fmt::format("{}: {}{}\n", name, usable ? "" : "not usable: ", description));
  }
}

void run(std::span<char*> arguments) {
  if (arguments.empty()) throw UsageError("a command is needed");
  const std::string_view command = arguments.front();
  if (command == "find") run_find(arguments);
  if (command == "--help" || command == "-h" || command == "help" || arguments.back() == std::string_view("--help")) {
    print(kOverview);
  } else if (command == "devices") {
    run_devices(arguments);
  } else if (command == "--version") {
    print(fmt::format("warpmatch {}\n", version()));
  } else {
    throw UsageError(fmt::format("there is no command '{}'", escape(command)));
  }
}

}  // namespace
}  // namespace warpmatch::cli

int main(int argc, char** argv) {
  using namespace warpmatch::cli;  // NOLINT(google-build-using-namespace)
  const auto arguments = std::span(argv, static_cast<std::size_t>(argc)).subspan(argc > 0 ? 1 : 0);
  try {
    run(arguments);
    leave(kExitSuccess);
  } catch (const UsageError& error) {
    complain(error.what());
    const bool is_find = !arguments.empty() && arguments.front() == std::string_view("find");
    remark(is_find ? "Try 'warpmatch find --help'.\n" : "Try 'warpmatch --help'.\n");
  } catch (const std::bad_alloc&) {
    complain("the machine has run out of memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  leave(kExitError);
}
