// Which instruction set the SIMD code runs with.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace warpmatch {

// Best first. The baseline is what the compiler may always assume: scalar code on x86-64, NEON on AArch64.
enum class Isa : std::uint8_t { avx512, avx2, sse4, baseline };
constexpr std::size_t kIsaCount = 4;

std::string_view name_of(Isa isa);
std::vector<Isa> supported_isas();

// The best that this CPU supports, or the best up to $WARPMATCH_ISA.
Isa active_isa();
void set_active_isa(Isa isa);

template <class Function>
Function pick_compiled(const std::array<Function, kIsaCount>& compiled) {
  auto index = static_cast<std::size_t>(active_isa());
  while (compiled[index] == nullptr) ++index;
  return compiled[index];
}

}  // namespace warpmatch

// The active instruction set's copy of a function that <hwy/foreach_target.h> has compiled. Highway's own dispatch
// lives in libhwy.so, whose loading costs more than a whole small search.
#define WM_DISPATCH(function)                                                           \
  ::warpmatch::pick_compiled<decltype(&HWY_STATIC_DISPATCH(function))>(                 \
      {HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_SSE4(function), \
       &HWY_STATIC_DISPATCH(function)})
