#include "gpu/choice.hpp"

#include <algorithm>
#include <charconv>

#include "base/fail.hpp"
#include "base/machine.hpp"
#include "gpu/runtime.hpp"

namespace warpmatch::gpu {
namespace {

// Of `cuda:0,1`.
std::vector<int> parse_ordinals(std::string_view name) {
  constexpr std::string_view kListPrefix = "cuda:";
  const auto refuse = [&] {
    fail(ErrorKind::request, "there is no device {}; choose auto, cpu, cuda or a list such as cuda:0,1", quote(name));
  };
  if (!name.starts_with(kListPrefix)) refuse();
  std::vector<int> ordinals;
  for (const char* next = name.begin() + kListPrefix.size();; ++next) {
    int ordinal = 0;
    const auto [end, error] = std::from_chars(next, name.end(), ordinal);
    if (error != std::errc() || ordinal < 0 || (end != name.end() && *end != ',')) refuse();
    ordinals.push_back(ordinal);
    if (end == name.end()) return ordinals;
    next = end;
  }
}

}  // namespace

DeviceChoice::DeviceChoice(const Resources& resources) {
  const std::string_view name = resources.device.empty() ? environment("WARPMATCH_DEVICE") : resources.device;
  is_automatic = name.empty() || name == "auto";
  allows_any = is_automatic || name == "cuda";
  if (!is_automatic && name != "cpu") ordinals = allows_any ? std::vector{0} : parse_ordinals(name);
}

int DeviceChoice::ordinal_holding(const void* bytes, std::size_t size) const {
  if (!allows_any && ordinals.empty()) fail(ErrorKind::request, "the text is in a GPU's memory, but the device is cpu");
  const int ordinal = Runtime::instance().ordinal_holding(bytes, size);
  if (!allows_any && std::ranges::find(ordinals, ordinal) == ordinals.end())
    fail(ErrorKind::request, "the text is in the memory of cuda:{}, which is not among the devices asked for", ordinal);
  return ordinal;
}

std::string DeviceChoice::explain(std::string_view gpu) const {
  if (is_automatic) return "device: the CPU, and any GPU once that is worth its start";
  return formatted("device: {}, as asked", ordinals.empty() ? "the CPU" : gpu);
}

std::string started_to_save(double seconds) { return formatted("one was started, to save about {:.1f} s", seconds); }
std::string given_up_because(std::string_view why) { return formatted("one would have helped, but {}", why); }

}  // namespace warpmatch::gpu
