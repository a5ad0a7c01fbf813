// Whole pieces of a text, for code that would otherwise read beyond its edges.
#pragma once

#include <algorithm>
#include <array>

#include "cpu/engines.hpp"
#include "plan/tuning.hpp"

namespace warpmatch::cpu {

class PaddedText {
 public:
  static constexpr i64 kPiece = 64;

  explicit PaddedText(const Scan& scan) : text_(scan.text), size_(scan.size) {}

  // kPiece bytes, of which those outside the text are 0. They last until the next call.
  WM_INLINE const u8* piece_at(i64 position) {
    if (const i64 ahead = position + i64{tuning::kPrefetchBytes}; ahead >= 0 && ahead < size_)
      __builtin_prefetch(text_ + ahead, 0, 2);
    if (position >= 0 && position + kPiece <= size_) return text_ + position;
    padded_.fill(0);
    const i64 from = std::max<i64>(position, 0);
    const i64 to = std::min(position + kPiece, size_);
    if (from < to) std::copy(text_ + from, text_ + to, padded_.begin() + (from - position));
    return padded_.data();
  }

 private:
  const u8* text_;
  i64 size_;
  std::array<u8, kPiece> padded_{};
};

}  // namespace warpmatch::cpu
