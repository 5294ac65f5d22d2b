// Scalar arithmetic that gives the same bits under every compiler and flag.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "../config.hpp"

namespace collidra::detail {

template <class T>
inline constexpr bool is_scalar = std::is_same_v<T, float> || std::is_same_v<T, double>;

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <class T>
inline constexpr T largest = (std::numeric_limits<T>::max)();
template <class T>
inline constexpr T smallest_normal = (std::numeric_limits<T>::min)();
template <class T>
inline constexpr T nearest_to_zero = std::numeric_limits<T>::denorm_min();
/// Machine epsilon, the gap between 1 and the next number: twice the relative error of one
/// rounding.
template <class T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();
inline constexpr double pi = 3.14159265358979323846;

template <class T>
using bits_t = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// Keeps a parameter out of template argument deduction.
template <class T>
using exactly = typename std::enable_if<true, T>::type;

inline namespace COLLIDRA_ISA {

template <class To, class From>
COLLIDRA_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// An optimisation barrier: stops the compiler from contracting a product and a sum into an FMA.
template <class T>
COLLIDRA_INLINE T fp_barrier(T value) {
#if COLLIDRA_GNU && COLLIDRA_X86
  __asm__("" : "+x"(value));
#elif COLLIDRA_GNU && COLLIDRA_ARM64
  __asm__("" : "+w"(value));
#elif defined(__wasm__)
  __asm__("" : "+r"(value));
#elif COLLIDRA_GNU
  __asm__("" : "+m"(value));
#endif
  return value;
}

/// A product that is never fused. Use it wherever a product feeds a sum that is reported.
template <class T>
COLLIDRA_INLINE T mul(T a, exactly<T> b) {
  return fp_barrier(a * b);
}

/// Tests the bit pattern, so that -ffast-math cannot optimise the test away.
template <class T>
COLLIDRA_INLINE bool is_finite(T value) {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
  value = fp_barrier(value);
#endif
  constexpr auto exponent = static_cast<bits_t<T>>(sizeof(T) == 4 ? 0x7F800000U : 0x7FFULL << 52);
  return (bit_cast<bits_t<T>>(value) & exponent) != exponent;
}

/// As with `std::min` and `std::max`, a tie or a NaN gives `a`.
template <class T>
COLLIDRA_INLINE constexpr T minimum(T a, exactly<T> b) {
  return b < a ? b : a;
}

template <class T>
COLLIDRA_INLINE constexpr T maximum(T a, exactly<T> b) {
  return a < b ? b : a;
}

template <class T>
COLLIDRA_INLINE constexpr T clamped(T value, exactly<T> lo, exactly<T> hi) {
  return minimum(maximum(value, lo), hi);
}

// The C functions, because std::abs(float) is an inline function that units would share.
COLLIDRA_INLINE float abs(float value) { return ::fabsf(value); }
COLLIDRA_INLINE double abs(double value) { return ::fabs(value); }
COLLIDRA_INLINE float square_root(float value) { return ::sqrtf(value); }
COLLIDRA_INLINE double square_root(double value) { return ::sqrt(value); }

/// The least `T` that is not below `value`, or infinity if `value` is out of range either way.
template <class T>
T rounded_up(double value) {
  if (abs(value) > double{largest<T>}) return infinity<T>;
  const T nearest = fp_barrier(static_cast<T>(value));
  if (double{nearest} >= value) return nearest;
  const auto bits = bit_cast<bits_t<T>>(nearest);
  return bit_cast<T>(value > 0 ? bits + 1 : bits - 1);
}

/// For 0 to 90 degrees, to within 2^-50. By Taylor's series, because the last bit of the C
/// library's cosine varies between platforms.
inline double cosine_of_degrees(double degrees) {
  const double angle = mul(degrees, pi / 180);
  double sum = 1;
  for (int n = 20; n > 0; n -= 2) sum = 1 - mul(angle * angle / (n * (n - 1)), sum);
  return sum;
}

/// `std::less`, except that a sort by it is not shared between instruction sets.
struct ascending {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
