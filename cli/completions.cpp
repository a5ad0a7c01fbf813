// Completions for bash, zsh and fish: commands, options, their choices, and files.
#include "help.hpp"

namespace warpmatch::cli {
namespace {

std::vector<const Option*> listed_options(const Command& command) {
  std::vector<const Option*> options;
  for (const OptionGroup& group : command.groups) {
    for (const Option& entry : group.options) {
      if (entry.name != nullptr && !entry.help.empty()) options.push_back(&entry);
    }
  }
  return options;
}

std::string joined_choices(const Option& entry) {
  std::string words;
  for (const std::string_view choice : entry.effect.choices) words.append(words.empty() ? "" : " ").append(choice);
  return words;
}

// In single quotes, with a backslash before each of the `special` characters.
std::string shell_word(std::string_view text, std::string_view special = "") {
  std::string word = "'";
  for (const char c : text)
    word += c == '\'' ? "'\\''" : special.find(c) != std::string_view::npos ? std::string{'\\', c} : std::string(1, c);
  return word + "'";
}

}  // namespace

std::string bash_completions(std::span<const Command> commands) {
  std::string names;
  std::string choices;
  std::string options;
  for (const Command& command : commands) {
    names.append(command.name) += ' ';
    options.append("    ").append(command.name) += ":-*) words='";
    for (const Option* entry : listed_options(command)) {
      options.append("--").append(entry->name) += ' ';
      if (entry->effect.choices.empty()) continue;
      const std::string label = std::string(command.name).append(":--").append(entry->name);
      choices.append("    ").append(label).append("=").append(entry->is_argument_optional() ? "" : " | " + label);
      choices.append(") words=").append(shell_word(joined_choices(*entry))) += " ;;\n";
    }
    options += "' ;;\n";
  }
  return R"(_warpmatch() {
  local current=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}=
  [[ $current == = ]] && before+== current=
  case ${COMP_WORDS[1]}:$before in
)" + choices +
         "  esac\n  case ${COMP_WORDS[1]}:$current in\n" + options + "  esac\n  ((COMP_CWORD == 1)) && words='" +
         names + R"(--help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _warpmatch warpmatch
)";
}

std::string zsh_completions(std::span<const Command> commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names.append(" ").append(shell_word(std::string(command.name).append(":").append(command.summary)));
    cases.append("  ").append(command.name) += ") _arguments -s -S \\\n";
    for (const Option* entry : listed_options(command)) {
      std::string tail = "'['" + shell_word(entry->help, "[]:") + "']";
      if (!entry->argument.empty()) {
        tail += entry->is_argument_optional() ? "::value:" : ":value:";
        tail += entry->argument == "FILE"       ? "_files"
                : entry->effect.choices.empty() ? " "
                                                : "(" + joined_choices(*entry) + ")";
      }
      const bool is_flag = entry->argument.empty();
      if (entry->letter != 0)
        cases.append("    '*-").append(1, entry->letter).append(is_flag ? "'" : "+'").append(tail) += "' \\\n";
      cases.append("    '*--")
          .append(entry->name)
          .append(is_flag                         ? "'"
                  : entry->is_argument_optional() ? "=-'"
                                                  : "='")
          .append(tail) += "' \\\n";
    }
    cases += "    '*:file:_files' ;;\n";
  }
  return "#compdef warpmatch\nif ((CURRENT == 2)); then\n  local -a subcommands=(" + names +
         " )\n  _describe command subcommands\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] in\n" + cases +
         "esac\n";
}

std::string fish_completions(std::span<const Command> commands) {
  std::string script;
  for (const Command& command : commands) {
    script.append("complete -c warpmatch -n __fish_use_subcommand -f -a ")
        .append(command.name)
        .append(" -d ")
        .append(shell_word(command.summary)) += '\n';
    for (const Option* entry : listed_options(command)) {
      script.append("complete -c warpmatch -n '__fish_seen_subcommand_from ").append(command.name).append("' -l ") +=
          entry->name;
      if (entry->letter != 0) script.append(" -s ") += entry->letter;
      if (!entry->argument.empty())
        script += entry->is_argument_optional() ? " -f" : entry->argument == "FILE" ? " -r" : " -x";
      if (!entry->effect.choices.empty()) script.append(" -a ") += shell_word(joined_choices(*entry));
      script.append(" -d ").append(shell_word(entry->help)) += '\n';
    }
  }
  return script;
}

}  // namespace warpmatch::cli
