// Command lines. One table for each command yields both its parser and its help.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpmatch::cli {

// A mistake on the command line.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An option's argument, which knows the option's name for its messages.
class Argument {
 public:
  Argument(std::string option, std::string_view text) : option_(std::move(option)), text_(text) {}

  [[nodiscard]] std::string text() const { return std::string(text_); }
  [[nodiscard]] unsigned number(unsigned least) const;
  // At least 1, with an optional K, M, G or T for powers of 1024.
  [[nodiscard]] std::uint64_t size() const;
  // A:B, where either may be negative or left out.
  [[nodiscard]] std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>> slice() const;

  template <class Value>
  [[nodiscard]] Value choice(std::initializer_list<std::pair<std::string_view, Value>> choices) const {
    std::string names;
    for (const auto& [name, value] : choices) {
      if (name == text_) return value;
      names.append(names.empty() ? "one of " : ", ").append(name);
    }
    refuse(names);
  }

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  std::string option_;
  std::string_view text_;
};

struct Option {
  char letter;                // Or 0.
  const char* name;           // Without the dashes.
  std::string_view argument;  // As the help shows it; empty for a flag.
  std::string_view help;
  std::function<void(const Argument&)> apply;
};

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

// Applies the options in order and returns the operands, which may come between them. arguments[0] is the command.
std::vector<std::string> parse_options(std::span<char*> arguments, std::span<const OptionGroup> groups);

std::string describe_options(std::span<const OptionGroup> groups);

}  // namespace warpmatch::cli
