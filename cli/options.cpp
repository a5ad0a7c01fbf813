#include "options.hpp"

#include <getopt.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "suggest.hpp"
#include "warpmatch/error.hpp"

namespace warpmatch::cli {
namespace {

constexpr int kOperand = 1;
constexpr int kFirstLongCode = 256;

bool is_digit(int code) { return code >= '0' && code <= '9'; }

// The table in getopt_long's terms. A long option's code is kFirstLongCode plus its index.
struct GetoptTable {
  explicit GetoptTable(std::span<const OptionGroup> groups) {
    for (const OptionGroup& group : groups) {
      for (const Option& entry : group.options) {
        const bool is_flag = entry.argument.empty();
        if (entry.letter == Option::kDigits) {
          letters += "0123456789";
        } else if (entry.letter != 0) {
          letters.append(1, entry.letter).append(is_flag ? "" : ":");
        }
        const int takes = entry.is_argument_optional() ? optional_argument : required_argument;
        if (entry.name != nullptr)
          names.push_back(
              {entry.name, is_flag ? no_argument : takes, nullptr, kFirstLongCode + static_cast<int>(entries.size())});
        entries.push_back(&entry);
      }
    }
    names.push_back({});
  }

  [[nodiscard]] const Option& entry_for(int code) const {
    if (code >= kFirstLongCode) return *entries[static_cast<std::size_t>(code - kFirstLongCode)];
    return **std::ranges::find(entries, is_digit(code) ? Option::kDigits : static_cast<char>(code), &Option::letter);
  }

  [[nodiscard]] std::string spelling(int code) const {
    if (code >= kFirstLongCode) return std::string("--") + entry_for(code).name;
    return "-" + escape(std::string(1, static_cast<char>(code)));
  }

  // `word` is the argument that holds it.
  [[noreturn]] void refuse_unknown(int code, std::string_view word) const {
    std::vector<std::string_view> listed;
    for (const Option* entry : entries) {
      if (entry->name != nullptr && !entry->help.empty()) listed.emplace_back(entry->name);
    }
    word = word.substr(0, word.find('='));
    const std::string advice = suggest(word.substr(std::min(word.size(), word.find_first_not_of('-'))), listed, "--");
    const auto is_begun = [&](const option& each) {
      return each.name != nullptr && (std::string("--") + each.name).starts_with(word);
    };
    const bool is_ambiguous = code == 0 && std::ranges::any_of(names, is_begun);
    throw UsageError("option " + (code != 0 ? spelling(code) : escape(word)) +
                     (is_ambiguous ? " is ambiguous" : " is unknown") +
                     (!advice.empty()                          ? advice
                      : letters.find('e') != std::string::npos ? " (if it is a pattern, put -e before it)"
                                                               : " (if it is an operand, put -- before it)"));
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
    refuse("a whole number from " + std::to_string(least) + " up");
  return value;
}

std::uint64_t Argument::count() const {
  std::uint64_t value = ~std::uint64_t{0};
  const auto [end, error] = std::from_chars(text_.begin(), text_.end(), value);
  if (error == std::errc::invalid_argument || end != text_.end()) refuse("a whole number from 0 up");
  return value;
}

std::size_t Argument::choice(std::span<const std::string_view> names) const {
  if (const auto found = std::ranges::find(names, text_); found != names.end())
    return static_cast<std::size_t>(found - names.begin());
  std::string list;
  for (const std::string_view name : names) list.append(list.empty() ? "one of " : ", ").append(name);
  refuse(list);
}

int Argument::signed_number() const {
  int value = 0;
  const auto [end, error] = std::from_chars(text_.begin(), text_.end(), value);
  if (error != std::errc() || end != text_.end()) refuse("a whole number");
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
  throw UsageError(option_ + " needs " + std::string(expected) + ", not '" + escape(text_) + "'");
}

Effect only_one(Effect effect, std::string message) {
  effect.apply = [apply = std::move(effect.apply), message = std::move(message),
                  given = std::optional<std::string>()](const Argument& value) mutable {
    if (given && *given != value.text()) throw UsageError(message);
    given = value.text();
    apply(value);
  };
  return effect;
}

std::vector<std::string> parse_options(std::span<char*> arguments, const Command& command) {
  const GetoptTable table(command.groups);
  std::vector<std::string> operands;
  std::string digits;  // In a row, of the current word.
  optind = 0;
  for (;;) {
    const int word = std::max(optind, 1);
    const int code = getopt_long(static_cast<int>(arguments.size()), arguments.data(), table.letters.c_str(),
                                 table.names.data(), nullptr);
    if (code == -1) break;
    if (code == ':') throw UsageError(table.spelling(optopt) + " needs an argument");
    if (code == '?' && optopt >= kFirstLongCode) throw UsageError(table.spelling(optopt) + " takes no argument");
    if (code == '?') table.refuse_unknown(optopt, arguments[static_cast<std::size_t>(word)]);
    if (code == kOperand) {
      operands.emplace_back(optarg);
      continue;
    }
    const Option& entry = table.entry_for(code);
    std::string_view text = entry.is_argument_optional() ? entry.effect.choices.front() : "";
    if (optarg != nullptr) text = optarg;
    if (is_digit(code)) text = digits += static_cast<char>(code);
    entry.effect.apply({table.spelling(code), text});
    if (!is_digit(code) || optind != word) digits.clear();
  }
  operands.insert(operands.end(), arguments.begin() + optind, arguments.end());
  return operands;
}

}  // namespace warpmatch::cli
