// Rounding and sizes.
#pragma once

#include <cstddef>
#include <type_traits>

namespace warpmatch {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = 1024 * kKiB;
constexpr std::size_t kGiB = 1024 * kMiB;
constexpr unsigned kCacheLine = 64;

template <class T>
constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return divide_up(value, multiple) * multiple;
}

// value - amount, or 0 if that would be negative.
template <class T>
constexpr T subtract_to_zero(T value, std::type_identity_t<T> amount) {
  return value > amount ? value - amount : 0;
}

}  // namespace warpmatch
