#include "help.hpp"

#include "terminal.hpp"
#include "warpmatch/devices.hpp"

namespace warpmatch::cli {
namespace {

constexpr std::string_view kEnvironment = R"(.SH ENVIRONMENT
.TP
.B WARPMATCH_DEVICE
The default of \-\-device.
.TP
.B NO_COLOR
If it is not empty, \-\-color=auto gives no colour.
.TP
.B GREP_COLORS
The colours of grep, of which mt, ms, mc, fn, ln, bn and se are read.
.TP
.B XDG_CACHE_HOME
Holds the folder warpmatch, where compiled kernels are kept.
.SH SEE ALSO
.BR grep (1),
and the manual in the docs folder of the source, for input formats, what a hit is, and limits.
)";

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size() + 1), ' ');
  return text;
}

std::string usage_line(const Command& command) {
  return "warpmatch " + std::string(command.name) + (command.operands.empty() ? "" : " [options] ") +
         std::string(command.operands);
}

std::string spelt_out(const Option& entry) {
  if (entry.letter == Option::kDigits) return "-NUM";
  std::string text = entry.letter != 0 ? std::string{'-', entry.letter, ',', ' '} : "";
  text.append("--").append(entry.name);
  if (entry.is_argument_optional()) return text.append("[=").append(entry.argument.substr(1));
  return entry.argument.empty() ? text : text.append(" ").append(entry.argument);
}

// One line of roff.
std::string as_roff(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text)
    line += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : c == '\n' ? " " : std::string(1, c);
  return line + "\n";
}

}  // namespace

OptionGroup help_options(char letter, std::function<Command()> describe) {
  const auto help = [describe = std::move(describe)](const Argument&) {
    print(help_for(describe()));
    leave(kExitSuccess);
  };
  const auto version = [](const Argument&) {
    print(version_line());
    leave(kExitSuccess);
  };
  return {"Help", {{letter, "help", "", "print this help", help}, {'V', "version", "", "print the version", version}}};
}

std::string version_line() { return "warpmatch " + std::string(version()) + "\n"; }

std::string overview(std::span<const Command> commands) {
  std::string text =
      "Usage: warpmatch COMMAND [options]\n\nwarpmatch can " + std::string(kTagline) + ".\n\nCommands:\n";
  for (const Command& command : commands)
    text.append("  ").append(padded(std::string(command.name), 10)).append(command.summary) += '\n';
  text += "\nExamples:\n";
  for (const Command& command : commands) text.append("  ").append(command.examples.front()) += '\n';
  return text + "\nEach command has its own --help, and --version prints the version.\n";
}

std::string help_for(const Command& command) {
  constexpr std::size_t kOptionWidth = 32;
  std::string text = "Usage: " + usage_line(command) + "\n\n" + std::string(command.description) + "\n\nExamples:\n";
  for (const std::string_view example : command.examples) text.append("  ").append(example) += '\n';
  for (const OptionGroup& group : command.groups) {
    text.append("\n").append(group.title) += ":\n";
    for (const Option& entry : group.options) {
      if (!entry.help.empty())
        text.append(padded((entry.letter != 0 ? "  " : "      ") + spelt_out(entry), kOptionWidth))
            .append(entry.help) += '\n';
    }
  }
  return text;
}

std::string man_page(std::span<const Command> commands) {
  std::string page = ".TH WARPMATCH 1 \"\" \"warpmatch " + std::string(version()) +
                     "\" \"User Commands\"\n.SH NAME\nwarpmatch \\- " + std::string(kTagline) + "\n.SH SYNOPSIS\n";
  for (const Command& command : commands) page.append(as_roff(usage_line(command))) += ".br\n";
  for (const Command& command : commands) {
    page.append(".SH warpmatch ").append(command.name).append("\n").append(as_roff(command.description)) +=
        ".SS Examples\n.EX\n";
    for (const std::string_view example : command.examples) page += as_roff(example);
    page += ".EE\n";
    for (const OptionGroup& group : command.groups) {
      page.append(".SS ").append(group.title) += '\n';
      for (const Option& entry : group.options) {
        if (!entry.help.empty()) page.append(".TP\n.B\n").append(as_roff(spelt_out(entry))).append(as_roff(entry.help));
      }
    }
  }
  return page.append(kEnvironment);
}

}  // namespace warpmatch::cli
