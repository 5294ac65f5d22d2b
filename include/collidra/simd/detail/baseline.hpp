// The back end that needs no run-time check, for work that is not worth compiling twice.
#pragma once

#include <cstdint>

#include "../../core/detail/scalar.hpp"
#include "neon.hpp"
#include "portable.hpp"
#include "simd128.hpp"
#include "sse2.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

#ifdef COLLIDRA_BASELINE_SIMD
namespace baseline = COLLIDRA_BASELINE_SIMD;
#else
namespace baseline = portable;
#endif

using float4 = baseline::pack<float, 4>;

/// Count trailing zeros: the index of the lowest set bit.
COLLIDRA_INLINE unsigned lowest_bit(unsigned bits) {
#if COLLIDRA_GNU
  return static_cast<unsigned>(__builtin_ctz(bits));
#else
  // bits & -bits is a power of two, and a double holds its number in the exponent.
  return static_cast<unsigned>(bit_cast<std::uint64_t>(double(bits & (0 - bits))) >> 52) - 1023;
#endif
}

/// Clears the lowest bit that is set, and returns its number.
COLLIDRA_INLINE unsigned take_lowest_bit(unsigned& bits) {
  const unsigned number = lowest_bit(bits);
  bits &= bits - 1;
  return number;
}

COLLIDRA_INLINE unsigned take_lowest_bit(std::uint64_t& bits) {
#if COLLIDRA_GNU
  const auto number = static_cast<unsigned>(__builtin_ctzll(bits));
#else
  const auto low = static_cast<unsigned>(bits);
  const unsigned number =
      low != 0 ? lowest_bit(low) : 32 + lowest_bit(static_cast<unsigned>(bits >> 32));
#endif
  bits &= bits - 1;
  return number;
}

COLLIDRA_INLINE void prefetch([[maybe_unused]] const void* address) {
#if COLLIDRA_GNU
  __builtin_prefetch(address);
#elif COLLIDRA_X86
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
