// The logic of a cell of the table, each gate as one instruction where the processor has it.
//
// GCC and NVRTC both rewrite these expressions into a fifth to a third more instructions, so they are spelt out.
#pragma once

#include "core/types.hpp"

// Arrays of words stay in a CPU's registers only if their loops are unrolled early.
#ifdef __CUDACC__
#define WM_UNROLL_ALWAYS WM_UNROLL
#else
#define WM_UNROLL_ALWAYS _Pragma("GCC unroll 16")
#endif

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define WM_X86_GATES
#endif

namespace warpmatch {

// What is given of a cell's two symbols.
enum class Given : u8 { differ, match };

template <class Word>
class Gates {
 public:
  // a & ~b
  static WM_INLINE void and_not(Word& result, const Word& a, const Word& b) {
#ifdef WM_X86_GATES
    if constexpr (sizeof(Word) == 64) {
      asm("vpandnd %2, %1, %0" : "=v"(result) : "v"(b), "v"(a));
      return;
    } else if constexpr (sizeof(Word) == 32) {
      asm("vpandn %2, %1, %0" : "=x"(result) : "x"(b), "xm"(a));
      return;
    }
#endif
    if (!ternary<(kA & ~kB)>(result, a, b, b)) result = a & ~b;
  }

  // a | (b & ~c)
  static WM_INLINE void or_and_not(Word& result, const Word& a, const Word& b, const Word& c) {
    if (ternary<(kA | (kB & ~kC))>(result, a, b, c)) return;
    and_not(result, b, c);
    result |= a;
  }

  // differs & ~(b | c)
  template <Given kGiven>
  static WM_INLINE void differs_outside(Word& result, const Word& given, const Word& b, const Word& c) {
    if (ternary<(differs(kGiven) & ~(kB | kC))>(result, given, b, c)) return;
    if constexpr (kGiven == Given::differ) {
      and_not(result, given, b | c);
    } else {
      result = ~(given | b | c);
    }
  }

  // (matches | b) & ~c
  template <Given kGiven>
  static WM_INLINE void matches_or_outside(Word& result, const Word& given, const Word& b, const Word& c) {
    if (!ternary<((~differs(kGiven) | kB) & ~kC)>(result, given, b, c))
      and_not(result, (kGiven == Given::match ? given : ~given) | b, c);
  }

  // The two bits of a + b + c. `low` may be `a`.
  static WM_INLINE void add(Word& high, Word& low, const Word& a, const Word& b, const Word& c) {
    if (!ternary<((kA & kB) | (kC & (kA | kB)))>(high, b, a, c)) high = (a & b) | (c & (a ^ b));
    if (!ternary<(kA ^ kB ^ kC)>(low, a, b, c)) low = a ^ b ^ c;
  }

 private:
  // The truth tables of three operands.
  static constexpr u32 kA = 0xF0;
  static constexpr u32 kB = 0xCC;
  static constexpr u32 kC = 0xAA;
  static WM_INLINE constexpr u32 differs(Given given) { return given == Given::differ ? kA : ~kA; }

  // False if there is no such instruction.
  template <u32 kTable>
  static WM_INLINE bool ternary([[maybe_unused]] Word& result, [[maybe_unused]] const Word& a,
                                [[maybe_unused]] const Word& b, [[maybe_unused]] const Word& c) {
#ifdef __CUDACC__
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(kTable & 0xFF));
    return true;
#else
#ifdef WM_X86_GATES
    if constexpr (sizeof(Word) == 64) {
      asm("vpternlogd %4, %3, %2, %0" : "=v"(result) : "0"(a), "v"(b), "v"(c), "n"(kTable & 0xFF));
      return true;
    }
#endif
    return false;
#endif
  }
};

}  // namespace warpmatch
