#include "base/isa.hpp"

#include <algorithm>
#include <atomic>

#include "base/fail.hpp"
#include "base/machine.hpp"

namespace warpmatch {
namespace {

constexpr std::array<std::string_view, kIsaCount> kIsaNames{"avx512", "avx2", "sse4", "baseline"};

Isa best_supported() {
#ifdef __x86_64__
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (avx512) return Isa::avx512;
  if (avx2) return Isa::avx2;
  if (sse4) return Isa::sse4;
#endif
  return Isa::baseline;
}

Isa initial_isa() {
  const std::string_view wanted = environment("WARPMATCH_ISA");
  if (wanted.empty()) return best_supported();
  const auto* found = std::ranges::find(kIsaNames, wanted);
  if (found == kIsaNames.end()) {
    fail(ErrorKind::request, "WARPMATCH_ISA is {}, but must be avx512, avx2, sse4 or baseline", quote(wanted));
  }
  return std::max(best_supported(), static_cast<Isa>(found - kIsaNames.begin()));
}

std::atomic<Isa>& active() {
  static std::atomic<Isa> isa{initial_isa()};
  return isa;
}

}  // namespace

std::string_view name_of(Isa isa) { return kIsaNames[static_cast<std::size_t>(isa)]; }

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas;
  for (auto index = static_cast<std::size_t>(best_supported()); index < kIsaCount; ++index) {
    isas.push_back(static_cast<Isa>(index));
  }
  return isas;
}

Isa active_isa() { return active().load(std::memory_order_relaxed); }

void set_active_isa(Isa isa) { active().store(isa, std::memory_order_relaxed); }

}  // namespace warpmatch
