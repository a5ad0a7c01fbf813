#include "options.hpp"

#include <fmt/core.h>
#include <getopt.h>

#include <bit>
#include <charconv>

#include "warpmatch/error.hpp"

namespace warpmatch::cli {
namespace {

constexpr int kOperand = 1;
constexpr int kFirstLongCode = 256;

// The table in getopt_long's terms. A long option's code is kFirstLongCode plus its index.
struct GetoptTable {
  explicit GetoptTable(std::span<const OptionGroup> groups) {
    for (const OptionGroup& group : groups) {
      for (const Option& entry : group.options) {
        const bool is_flag = entry.argument.empty();
        if (entry.letter != 0) letters.append(1, entry.letter).append(is_flag ? "" : ":");
        names.push_back({entry.name, is_flag ? no_argument : required_argument, nullptr,
                         kFirstLongCode + static_cast<int>(entries.size())});
        entries.push_back(&entry);
      }
    }
    names.push_back({});
  }

  [[nodiscard]] const Option& entry_for(int code) const {
    if (code >= kFirstLongCode) return *entries[static_cast<std::size_t>(code - kFirstLongCode)];
    return **std::ranges::find(entries, static_cast<char>(code), &Option::letter);
  }

  [[nodiscard]] std::string spelling(int code) const {
    if (code >= kFirstLongCode) return fmt::format("--{}", entry_for(code).name);
    return "-" + escape(std::string(1, static_cast<char>(code)));
  }

  // '-' returns operands in place, whatever $POSIXLY_CORRECT says; ':' leaves the messages to us.
  std::string letters = "-:";
  std::vector<option> names;
  std::vector<const Option*> entries;
};

}  // namespace

unsigned Argument::number(unsigned least) const {
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text_.begin(), text_.end(), value);
  if (error == std::errc::result_out_of_range) refuse("a smaller number");
  if (error != std::errc() || end != text_.end() || value < least)
    refuse(fmt::format("a whole number from {} up", least));
  return value;
}

std::uint64_t Argument::size() const {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text_.begin(), text_.end(), value);
  std::string_view unit(end, text_.end());
  int shift = 0;
  if (const auto power = unit.empty() ? unit.npos : std::string_view("kKmMgGtT").find(unit.front());
      power != unit.npos) {
    shift = 10 * (1 + static_cast<int>(power / 2));
    unit.remove_prefix(unit.substr(1) == "iB" ? 2 : 1);
  }
  if (error != std::errc() || value == 0 || !(unit.empty() || unit == "B" || unit == "b") ||
      std::countl_zero(value) < shift) {
    refuse("a size such as 4096, 512K or 2G");
  }
  return value << shift;
}

std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>> Argument::slice() const {
  constexpr std::string_view kExpected = "A:B with whole numbers, such as 10:30, :24 or -150:";
  const auto bound = [&](std::string_view digits) -> std::optional<std::int64_t> {
    if (digits.empty()) return std::nullopt;
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end()) refuse(kExpected);
    return value;
  };
  const std::size_t colon = text_.find(':');
  if (colon == std::string_view::npos) refuse(kExpected);
  return {bound(text_.substr(0, colon)), bound(text_.substr(colon + 1))};
}

void Argument::refuse(std::string_view expected) const {
  throw UsageError(fmt::format("{} needs {}, not '{}'", option_, expected, escape(text_)));
}

std::vector<std::string> parse_options(std::span<char*> arguments, std::span<const OptionGroup> groups) {
  const GetoptTable table(groups);
  std::vector<std::string> operands;
  optind = 0;
  for (int code = 0; (code = getopt_long(static_cast<int>(arguments.size()), arguments.data(), table.letters.c_str(),
                                         table.names.data(), nullptr)) != -1;) {
    if (code == ':') throw UsageError(table.spelling(optopt) + " needs an argument");
    if (code == '?' && optopt >= kFirstLongCode) throw UsageError(table.spelling(optopt) + " takes no argument");
    if (code == '?') {
      const std::string given =
          optopt != 0 ? table.spelling(optopt) : escape(arguments[static_cast<std::size_t>(optind - 1)]);
      throw UsageError("option " + given + " is unknown or ambiguous (if it is a pattern, put -e before it)");
    }
    if (code == kOperand) {
      operands.emplace_back(optarg);
    } else {
      table.entry_for(code).apply({table.spelling(code), optarg != nullptr ? optarg : ""});
    }
  }
  operands.insert(operands.end(), arguments.begin() + optind, arguments.end());
  return operands;
}

std::string describe_options(std::span<const OptionGroup> groups) {
  std::string text;
  for (const OptionGroup& group : groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Option& entry : group.options) {
      const std::string letter = entry.letter != 0 ? fmt::format("-{},", entry.letter) : "";
      text += fmt::format("  {:3} {:22} {}\n", letter, fmt::format("--{} {}", entry.name, entry.argument), entry.help);
    }
  }
  return text;
}

}  // namespace warpmatch::cli
