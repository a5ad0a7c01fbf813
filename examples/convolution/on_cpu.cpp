#include "convolution/on_cpu.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "common/parallel.hpp"

namespace convolution {
namespace {

constexpr int kCpuTileWidth = 512;
constexpr int kCpuTileHeight = 64;
constexpr int kSumsAtOnce = 64;  // Eight vectors, which hides the latency of their additions.

struct FlatTap {
  int offset;
  float weight;
};

[[gnu::always_inline]] inline void add_taps_inline(std::span<const FlatTap> taps, const float* centre,
                                                   std::span<float> output) {
  std::array<float, kSumsAtOnce> sums{};
  for (const auto [offset, weight] : taps) {
    const float* pixel = centre + offset;
    for (float& sum : sums) sum = std::fma(weight, *pixel++, sum);
  }
  std::copy_n(sums.begin(), output.size(), output.begin());
}

#ifdef __x86_64__
[[gnu::target("fma")]] void add_taps_with_fma(std::span<const FlatTap> taps, const float* centre,
                                              std::span<float> output) {
  add_taps_inline(taps, centre, output);
}
#endif

// By hand, since Clang 19 fails to link `target_clones` here.
void add_taps(std::span<const FlatTap> taps, const float* centre, std::span<float> output) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("fma")) return add_taps_with_fma(taps, centre, output);
#endif
  add_taps_inline(taps, centre, output);
}

// Fills `target` from this column on, repeating the row's ends.
void copy_row(std::span<const float> row, int left, std::span<float> target) {
  const auto before = static_cast<std::size_t>(std::max(0, -left));
  const std::span rest = row.subspan(static_cast<std::size_t>(std::max(0, left)));
  const auto inside = std::fill_n(target.begin(), before, row.front());
  const auto after = std::copy_n(rest.begin(), std::min(rest.size(), target.size() - before), inside);
  std::fill(after, target.end(), row.back());
}

}  // namespace

void convolve_on_cpu(const Filter& filter, const Image& input, Image& output, unsigned threads) {
  const int pitch = kCpuTileWidth + filter.width - 1;
  std::vector<FlatTap> taps;
  for (const Tap& tap : Patches(filter).taps) {
    if (tap.weight != 0)
      taps.push_back({((tap.down + (filter.height / 2)) * pitch) + tap.right + (filter.width / 2), tap.weight});
  }
  const int across = (input.width + kCpuTileWidth - 1) / kCpuTileWidth;
  const int tiles = across * ((input.height + kCpuTileHeight - 1) / kCpuTileHeight);
  example::in_parallel(static_cast<std::size_t>(tiles), 1, threads, [&](std::size_t tile, std::size_t) {
    const int left = static_cast<int>(tile) % across * kCpuTileWidth;
    const int top = static_cast<int>(tile) / across * kCpuTileHeight;
    const int width = std::min(kCpuTileWidth, input.width - left);
    const int height = std::min(kCpuTileHeight, input.height - top);
    thread_local std::vector<float> staged;
    staged.resize(static_cast<std::size_t>(std::int64_t{pitch} * (height + filter.height - 1)));
    const auto staged_row = [&](std::int64_t y) { return staged.data() + (y * pitch); };
    for (int y = 0; y < height + filter.height - 1; ++y) {
      const float* row = input.row(std::clamp(top + y - (filter.height / 2), 0, input.height - 1));
      copy_row({row, row + input.width}, left - (filter.width / 2),
               {staged_row(y), staged_row(y) + width + filter.width - 1});
    }
    for (int y = 0; y < height; ++y) {
      float* row = output.row(top + y) + left;
      for (int x = 0; x < width; x += kSumsAtOnce)
        add_taps(taps, staged_row(y) + x, {row + x, row + std::min(width, x + kSumsAtOnce)});
    }
  });
}

}  // namespace convolution
