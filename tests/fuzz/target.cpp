#include "fuzz/target.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>

#include "warpmatch/error.hpp"

namespace warpmatch::test::fuzz {

std::vector<std::string> Bytes::split(char separator) const {
  std::vector<std::string> parts(1);
  for (const char byte : rest_) {
    if (byte == separator) {
      parts.emplace_back();
    } else {
      parts.back() += byte;
    }
  }
  return parts;
}

std::span<const Target* const> all_targets() {
  static constexpr std::array kAll{&kText,     &kJson,    &kCapture,   &kCompression,
                                   &kPatterns, &kNumbers, &kArguments, &kEngines};
  return kAll;
}

std::string choosing(std::string_view sample, std::initializer_list<std::size_t> choices) {
  std::string input(sample);
  for (const std::size_t choice : choices) input.insert(sample.size(), 1, static_cast<char>(choice));
  return input;
}

void require(bool holds, std::string_view what) {
  if (!holds) throw std::logic_error(std::string(what));
}

void check_message(std::string_view message) {
  std::string plain(message);
  std::erase(plain, '\\');
  require(!plain.empty() && escape(plain) == plain, "this message is empty or unprintable: " + escape(message));
}

std::optional<std::string> error_of(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const Error& error) {
    check_message(error.what());
    return error.what();
  }
}

MemoryFile::MemoryFile(std::string_view content) : file_(memfd_create("input", MFD_CLOEXEC)) {
  require(write(file_.get(), content.data(), content.size()) == std::ssize(content), "a file cannot be made");
}

std::string MemoryFile::path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

}  // namespace warpmatch::test::fuzz
