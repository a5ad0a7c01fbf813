// What is written from the commands' tables: help, the man page, and completions for shells.
#pragma once

#include <span>
#include <string>

#include "options.hpp"

namespace warpmatch::cli {

constexpr std::string_view kTagline =
    "find one pattern or millions, exactly or within k errors, on SIMD cores and NVIDIA GPUs";

// --help and --version, which print and leave. `describe` makes the command that they belong to.
OptionGroup help_options(char letter, std::function<Command()> describe);

std::string version_line();
std::string overview(std::span<const Command> commands);
std::string help_for(const Command& command);
std::string man_page(std::span<const Command> commands);

std::string bash_completions(std::span<const Command> commands);
std::string zsh_completions(std::span<const Command> commands);
std::string fish_completions(std::span<const Command> commands);

}  // namespace warpmatch::cli
