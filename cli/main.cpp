// The warpmatch command: picks a subcommand, and turns exceptions into messages.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>
#include <span>

#include "align.hpp"
#include "compare.hpp"
#include "find.hpp"
#include "grep.hpp"
#include "help.hpp"
#include "suggest.hpp"
#include "terminal.hpp"

namespace warpmatch::cli {
namespace {

Command devices_command() {
  return {"devices",
          "list what this machine can use, and why not more",
          "",
          "Lists the CPU and each GPU: what it is, or why it cannot be used. The names are those that --device takes.",
          {"warpmatch devices"},
          {help_options('h', devices_command)}};
}

void run_devices(std::span<char*> arguments) {
  if (!parse_options(arguments, devices_command()).empty()) throw UsageError("devices takes no arguments");
  for (const auto& [name, usable, description] : list_devices())
    print(std::string(name).append(usable ? ": " : ": not usable: ").append(description) + "\n");
}

// All that is about the commands, and not their work.
std::string describe(std::span<char*> arguments) {
  FindRequest find;
  GrepRequest grep;
  AlignRequest compare;
  const std::vector<Command> commands{find_command(find),    grep_command(grep),     distance_command(compare),
                                      join_command(compare), align_command(compare), devices_command()};
  const std::string_view word = arguments.front();
  const std::string_view topic = arguments.size() > 1 ? arguments[1] : "";
  if (word == "--version" || word == "-V") return version_line();
  if (word == "--generate") {
    constexpr std::array<std::string_view, 4> kKinds{"man", "bash", "zsh", "fish"};
    return std::array{man_page, bash_completions, zsh_completions,
                      fish_completions}[Argument("--generate", topic).choice(kKinds)](commands);
  }
  std::vector<std::string_view> names{"--help", "--version"};
  for (const Command& command : commands) {
    if (word == "help" && topic == command.name) return help_for(command);
    names.push_back(command.name);
  }
  if (word == "--help" || word == "-h" || word == "help") return overview(commands);
  throw UsageError("there is no command '" + escape(word) + "'" + suggest(word, names));
}

void run(std::span<char*> arguments, std::string& help) {
  if (arguments.empty()) throw UsageError("a command is needed");
  using Runner = std::pair<std::string_view, void (*)(std::span<char*>)>;
  constexpr std::array<Runner, 6> kRunners{{{"find", run_find},
                                            {"grep", run_grep},
                                            {"distance", run_distance},
                                            {"join", run_join},
                                            {"align", run_align},
                                            {"devices", run_devices}}};
  const auto* const runner = std::ranges::find(kRunners, arguments.front(), &Runner::first);
  if (runner == kRunners.end()) return print(describe(arguments));
  help.append(" ").append(runner->first);
  runner->second(arguments);
}

}  // namespace
}  // namespace warpmatch::cli

int main(int argc, char** argv) {
  using namespace warpmatch::cli;  // NOLINT(google-build-using-namespace)
  // Each of CUDA's 8 queues takes about 10 ms to open and close. The library leaves a caller's environment alone.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", 0);  // NOLINT(concurrency-mt-unsafe): there is one thread yet.
  std::string help = "warpmatch";
  try {
    run(std::span(argv, static_cast<std::size_t>(argc)).subspan(argc > 0 ? 1 : 0), help);
    leave(kExitSuccess);
  } catch (const UsageError& error) {
    complain(error.what());
    remark("Try '" + help + " --help'.\n");
  } catch (const std::bad_alloc&) {
    complain("the machine has run out of memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  leave(kExitError);
}
