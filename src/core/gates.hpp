// The logic of a cell of the table, each as one instruction where the processor has it.
//
// GCC rewrites these expressions into a third more instructions, so for x86's vectors they are spelt out.
#pragma once

#include "core/types.hpp"

// Arrays of words stay in a CPU's registers only if their loops are unrolled early.
#ifdef __CUDACC__
#define WM_UNROLL_ALWAYS WM_UNROLL
#else
#define WM_UNROLL_ALWAYS _Pragma("GCC unroll 16")
#endif

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define WM_SPELLS_GATES 1
#else
#define WM_SPELLS_GATES 0
#endif

namespace warpmatch {

// What is given of a cell's two symbols.
enum class Given : u8 { differ, match };

template <class Word>
class Gates {
 public:
  // a & ~b
  static WM_INLINE void and_not(Word& result, const Word& a, const Word& b) {
#if WM_SPELLS_GATES
    if constexpr (kIsAvx512) {
      asm("vpandnd %2, %1, %0" : "=v"(result) : "v"(b), "v"(a));
      return;
    } else if constexpr (sizeof(Word) == 32) {
      asm("vpandn %2, %1, %0" : "=x"(result) : "x"(b), "xm"(a));
      return;
    }
#endif
    result = a & ~b;
  }

  // a | (b & ~c)
  static WM_INLINE void or_and_not(Word& result, const Word& a, const Word& b, const Word& c) {
    if constexpr (kIsAvx512) return ternary < kA | (kB & ~kC) > (result, a, b, c);
    and_not(result, b, c);
    result |= a;
  }

  // differs & ~(b | c)
  template <Given kGiven>
  static WM_INLINE void differs_outside(Word& result, const Word& given, const Word& b, const Word& c) {
    if constexpr (kIsAvx512) return ternary < kDiffers<kGiven> & ~(kB | kC) > (result, given, b, c);
    if constexpr (kGiven == Given::differ) return and_not(result, given, b | c);
    result = ~(given | b | c);
  }

  // (matches | b) & ~c
  template <Given kGiven>
  static WM_INLINE void matches_or_outside(Word& result, const Word& given, const Word& b, const Word& c) {
    if constexpr (kIsAvx512) return ternary < (~kDiffers<kGiven> | kB) & ~kC > (result, given, b, c);
    and_not(result, (kGiven == Given::match ? given : ~given) | b, c);
  }

 private:
  static constexpr bool kIsAvx512 = WM_SPELLS_GATES != 0 && sizeof(Word) == 64;

  // The truth tables of three operands.
  static constexpr u32 kA = 0xF0;
  static constexpr u32 kB = 0xCC;
  static constexpr u32 kC = 0xAA;
  template <Given kGiven>
  static constexpr u32 kDiffers = kGiven == Given::differ ? kA : ~kA;

  template <u32 kTable>
  static WM_INLINE void ternary(Word& result, const Word& a, const Word& b, const Word& c)
#if WM_SPELLS_GATES
  {
    asm("vpternlogd %4, %3, %2, %0" : "=v"(result) : "0"(a), "v"(b), "v"(c), "n"(kTable & 0xFF));
  }
#else
      = delete;
#endif
};

}  // namespace warpmatch
