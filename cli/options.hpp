// Command lines. One table for each command yields its parser, help, man page and completions.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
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
  [[nodiscard]] int signed_number() const;
  // From 0. One too large to hold is as good as endless.
  [[nodiscard]] std::uint64_t count() const;
  // At least 1, with an optional K, M, G or T for powers of 1024.
  [[nodiscard]] std::uint64_t size() const;
  // A:B, where either may be negative or left out.
  [[nodiscard]] std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>> slice() const;

  // Its place among these.
  [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

  [[noreturn]] void refuse(std::string_view expected) const;

 private:
  std::string option_;
  std::string_view text_;
};

using Action = std::function<void(const Argument&)>;

// What an option does, and the words that it takes if they are few.
struct Effect {
  template <std::invocable<const Argument&> Apply>
  Effect(Apply action) : apply(std::move(action)) {}  // NOLINT(google-explicit-constructor): for tables.

  Action apply;
  std::vector<std::string_view> choices;
};

template <class Value>
Effect sets(Value& target, std::type_identity_t<Value> value) {
  return [&target, value = std::move(value)](const Argument&) { target = value; };
}

inline Effect sets(bool& target) { return sets(target, true); }

template <class Value>
Effect chooses(Value& target, const std::vector<std::pair<std::string_view, std::type_identity_t<Value>>>& choices) {
  std::vector<std::string_view> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  Effect effect = [&target, choices, names](const Argument& value) { target = choices[value.choice(names)].second; };
  effect.choices = std::move(names);
  return effect;
}

// For an option whose arguments users may expect to add up: a second, different one is refused with this message.
Effect only_one(Effect effect, std::string message);

struct Option {
  static constexpr char kDigits = '#';  // As a letter: -12 gives it the argument 12.

  char letter;                // Or 0.
  const char* name;           // Without the dashes; or null.
  std::string_view argument;  // As the help shows it; empty for a flag. `[WHEN]` may be left out, for its first choice.
  std::string_view help;      // Empty for an option that is not listed.
  Effect effect;

  [[nodiscard]] bool is_argument_optional() const { return argument.starts_with('['); }
};

struct OptionGroup {
  std::string_view title;
  std::vector<Option> options;
};

// Its options act on a request that must outlast it.
struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view operands;
  std::string_view description;
  std::vector<std::string_view> examples;
  std::vector<OptionGroup> groups;
};

// Applies the options in order and returns the operands, which may come between them. arguments[0] is the command.
std::vector<std::string> parse_options(std::span<char*> arguments, const Command& command);

}  // namespace warpmatch::cli
