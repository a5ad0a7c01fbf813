// Fuzz targets: functions of arbitrary bytes that throw if the library misbehaves.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.hpp"

namespace warpmatch::test::fuzz {

// Choices come off the end, so a sample file with a few more bytes is an input.
class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  // `limit` is at most 256.
  std::size_t below(std::size_t limit) {
    if (rest_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(rest_.back());
    rest_.remove_suffix(1);
    return byte % limit;
  }

  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  // The rest, cut at each of this byte.
  [[nodiscard]] std::vector<std::string> split(char separator) const;

 private:
  std::string_view rest_;
};

struct Target {
  std::string_view name;
  void (*run)(Bytes);
  std::vector<std::string> (*seeds)();
};

extern const Target kText, kJson, kCapture, kCompression, kPatterns, kNumbers, kArguments, kEngines;
std::span<const Target* const> all_targets();

// The sample, with bytes from which these choices come in turn.
std::string choosing(std::string_view sample, std::initializer_list<std::size_t> choices);

// Throws a logic_error.
void require(bool holds, std::string_view what);
// It must be fit for a terminal.
void check_message(std::string_view message);
// The message of the action's Error, which is checked; or nothing if it throws none.
std::optional<std::string> error_of(const std::function<void()>& action);

// A file that no disk slows down.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content);
  [[nodiscard]] std::string path() const;

 private:
  Descriptor file_;
};

}  // namespace warpmatch::test::fuzz
