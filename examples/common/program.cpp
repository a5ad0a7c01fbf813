#include "common/program.hpp"

#include <getopt.h>

#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "warpmatch/error.hpp"

namespace example {
namespace {

std::vector<const char*> with_kernel_options(std::vector<const char*> options) {
  options.insert(options.end(), {"device", "output", "streams", "threads"});
  return options;
}

}  // namespace

using warpmatch::escape;

void refuse(const std::string& message) { throw warpmatch::Error(warpmatch::ErrorKind::input, message); }

std::string shown(std::string_view text) {
  constexpr std::size_t kMostShown = 40;
  return std::string("'").append(escape(text.substr(0, kMostShown))).append(text.size() > kMostShown ? "...'" : "'");
}

std::optional<std::int64_t> whole_number(std::string_view text, std::int64_t least, std::int64_t most) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value < least || value > most) return std::nullopt;
  return value;
}

std::int64_t whole_number(std::string_view text, std::int64_t least, std::int64_t most, const std::string& what) {
  if (const auto value = whole_number(text, least, most)) return *value;
  refuse(what + " must be a whole number from " + std::to_string(least) + " to " + std::to_string(most) + ", not " +
         shown(text));
}

Arguments::Arguments(int argc, char** argv, const std::vector<const char*>& options,
                     const std::vector<const char*>& flags) {
  constexpr int kFirstCode = 256;  // Codes must differ, or an ambiguous abbreviation is taken for the first.
  std::vector<option> table;
  const auto add = [&](const char* name, int value) {
    table.push_back({name, value, nullptr, kFirstCode + static_cast<int>(table.size())});
  };
  for (const char* name : options) add(name, required_argument);
  for (const char* name : flags) add(name, no_argument);
  add("help", no_argument);
  table.emplace_back();
  for (int code = 0; (code = getopt_long(argc, argv, ":h", table.data(), nullptr)) != -1;) {
    if (code == ':') refuse(shown(argv[optind - 1]) + " needs a value");
    if (code == '?') {
      const bool is_letter = optopt != 0 && optopt < kFirstCode;
      refuse(shown(is_letter ? std::string{'-', static_cast<char>(optopt)} : argv[optind - 1]) +
             " is not an option; see --help");
    }
    const char* name = code == 'h' ? "help" : table[static_cast<std::size_t>(code - kFirstCode)].name;
    values_[name] = optarg != nullptr ? optarg : "";
  }
  operands_.assign(argv + optind, argv + argc);
}

std::string Arguments::value(const std::string& option, const std::string& otherwise) const {
  return has(option) ? values_.at(option) : otherwise;
}

KernelArguments::KernelArguments(int argc, char** argv, std::vector<const char*> options)
    : Arguments(argc, argv, with_kernel_options(std::move(options)), {"check"}) {}

std::optional<std::string> KernelArguments::file() const {
  if (operands().size() != (has("generate") ? 0 : 1)) refuse("give one file, or else --generate; see --help");
  return operands().empty() ? std::nullopt : std::optional(operands().front());
}

std::optional<warpmatch::Gpu> KernelArguments::gpu() const {
  constexpr std::string_view kNumbered = "cuda:";
  constexpr int kLastOrdinal = 255;
  const char* usual = std::getenv("WARPMATCH_DEVICE");
  const std::string device = value("device", usual != nullptr && *usual != '\0' ? usual : "auto");
  if (device == "cpu" && has("check")) refuse("--check compares a GPU with the CPU, so it needs a GPU");
  if (device == "cpu") return std::nullopt;
  if (device == "cuda" || (device == "auto" && has("check"))) return warpmatch::Gpu();
  if (device.starts_with(kNumbered))
    return warpmatch::Gpu(static_cast<int>(whole_number(device.substr(kNumbered.size()), 0, kLastOrdinal, "a GPU")));
  if (device != "auto") refuse("the device must be auto, cpu, cuda or cuda:N, not " + shown(device));
  try {
    return warpmatch::Gpu();
  } catch (const warpmatch::Error&) {
    return std::nullopt;
  }
}

warpmatch::ChunkOptions KernelArguments::chunk_options() const {
  constexpr int kMost = 256;
  return {.streams = static_cast<unsigned>(whole_number(value("streams", "0"), 0, kMost, "--streams")),
          .threads = static_cast<unsigned>(whole_number(value("threads", "0"), 0, kMost, "--threads"))};
}

int run_program(const char* name, const std::function<int()>& body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "%s: out of memory\n", name);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", name, error.what());
  }
  return 2;
}

void timed(const std::string& what, const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - began;
  std::fprintf(stderr, "%s: %.2f ms\n", what.c_str(), taken.count());
}

int report_check(std::size_t wrong, std::size_t count, const char* things) {
  std::fprintf(stderr, "%zu of %zu %s differ from the CPU's\n", wrong, count, things);
  return wrong == 0 ? 0 : 1;
}

void write_file(const std::string& path, std::string_view bytes) {
  std::FILE* file = path == "-" ? stdout : std::fopen(path.c_str(), "wb");
  bool is_written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file != nullptr) is_written &= (file == stdout ? std::fflush(file) : std::fclose(file)) == 0;
  if (!is_written) refuse(escape(path) + ": cannot write: " + std::strerror(errno));
}

}  // namespace example
