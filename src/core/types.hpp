// Types shared by host and device code. Nothing in core/ includes a standard header, because NVRTC has none.
#pragma once

#ifdef __CUDACC__
#define WM_INLINE __device__ __forceinline__
#define WM_UNROLL _Pragma("unroll")
#define WM_NO_UNROLL _Pragma("unroll 1")
#else
#define WM_INLINE inline __attribute__((always_inline))
#define WM_UNROLL
#define WM_NO_UNROLL
#endif

namespace warpmatch {

using u8 = unsigned char;
using u32 = unsigned int;
using u64 = unsigned long long;
using i64 = long long;

// Where a match of a variant (one strand of one pattern) ends in a chunk.
struct End {
  u32 position;
  u32 variant;
  u32 cost;
};

// The ends that a scan reports: those in (from, to].
struct Range {
  u32 from;
  u32 to;
};

WM_INLINE bool owns(Range range, u32 end) { return end > range.from && end <= range.to; }

}  // namespace warpmatch
